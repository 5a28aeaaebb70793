import { BlockList, isIP } from 'node:net';
import type { ProxySettings } from '../config/cloud-config.js';

const withoutBrackets = (host: string): string => host.replace(/^\[(.*)\]$/, '$1');

function inSubnet(host: string, cidr: string): boolean {
  const [network = '', bits = ''] = cidr.split('/');
  const version = isIP(network);
  if (!version || isIP(host) !== version || !/^\d+$/.test(bits) || Number(bits) > (version === 4 ? 32 : 128))
    return false;
  const family = version === 4 ? 'ipv4' : 'ipv6';
  const subnet = new BlockList();
  subnet.addSubnet(network, Number(bits), family);
  return subnet.check(host, family);
}

// undici's own matching knows no subnets, which Python's does and private clouds rely on.
function exempts(entry: string, url: URL): boolean {
  const host = withoutBrackets(url.hostname);
  if (entry === '*') return true;
  if (entry.includes('/')) return inSubnet(host, entry);
  const port = url.port || (url.protocol === 'https:' ? '443' : '80');
  // An IPv6 address has many spellings, so it is compared as a number.
  const [, address = entry, onlyPort = port] = /^\[(.*)\](?::(\d+))?$/.exec(entry) ?? [];
  if (isIP(address) === 6) return onlyPort === port && inSubnet(host, `${address}/128`);
  const name = withoutBrackets(entry.replace(/^\*?\./, ''));
  const withPort = `${url.hostname}:${port}`;
  return [host, withPort].some((own) => own === name || (!isIP(host) && own.endsWith(`.${name}`)));
}

/** The proxy through which to reach a URL, if any. It may hold a password. */
export function proxyFor(url: URL, settings: ProxySettings | undefined): string | undefined {
  const proxy = url.protocol === 'https:' ? settings?.https : settings?.http;
  const entries = settings?.noProxy?.toLowerCase().split(/[\s,]+/) ?? [];
  if (!proxy || entries.some((entry) => entry && exempts(entry, url))) return undefined;
  return proxy.includes('://') ? proxy : `http://${proxy}`;
}
