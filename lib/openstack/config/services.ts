import { isMapping } from '../../files/values.js';
import { namesOf, SERVICE_TYPES, type ServiceType } from '../session/service-types.js';
import { parseHttpUrl } from '../session/urls.js';
import type { CloudConfig, ServiceOverrides } from './cloud-config.js';
import { flatten, type Settings } from './settings.js';

const wholeNumber = (number: number | undefined): number | undefined => number && Math.ceil(number);

function readOverrides(settings: Settings, service: ServiceType): ServiceOverrides {
  const prefixes = namesOf(service).map((name) => name.replaceAll('-', '_'));
  const keyFor = (...suffixes: string[]): string =>
    suffixes.flatMap((suffix) => prefixes.map((name) => `${name}_${suffix}`)).find((key) => settings.values.has(key)) ??
    '';

  const endpointKey = keyFor('endpoint_override', 'endpoint');
  const endpoint = settings.template(endpointKey)?.trim();
  if (endpoint && !parseHttpUrl(endpoint)) {
    throw settings.refusal(`${endpointKey} must be an http:// or https:// URL with no user or password in it.`);
  }
  function ownNumber(key: string): number | undefined {
    const byService = settings.values.get(key);
    const numbers = isMapping(byService) ? flatten(`${settings.label}: ${key}`, byService) : undefined;
    return prefixes.map((name) => numbers?.number(name)).find(Boolean);
  }
  const overrides = {
    endpoint,
    interfaces: settings.list(keyFor('interface')),
    region: settings.text(keyFor('region_name')),
    concurrency: wholeNumber(ownNumber('concurrency')),
    rateLimit: ownNumber('rate_limit'),
  };
  return Object.fromEntries(Object.entries(overrides).filter(([, value]) => value !== undefined));
}

export function readServices(
  settings: Settings,
): Pick<CloudConfig, 'interfaces' | 'overrides' | 'timeoutMs' | 'concurrency' | 'rateLimit'> {
  const overrides = SERVICE_TYPES.map((service) => [service, readOverrides(settings, service)] as const);
  const seconds = settings.number('api_timeout') ?? settings.number('timeout');
  const forAll = (key: string) => (isMapping(settings.values.get(key)) ? undefined : settings.number(key));
  return {
    interfaces: settings.list('interface'),
    overrides: Object.fromEntries(overrides.filter(([, values]) => Object.keys(values).length > 0)),
    timeoutMs: seconds && seconds * 1000,
    concurrency: wholeNumber(forAll('concurrency')),
    rateLimit: forAll('rate_limit'),
  };
}
