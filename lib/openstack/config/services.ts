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
  const limits = settings.values.get('concurrency');
  const byService = isMapping(limits) ? flatten(`${settings.label}: concurrency`, limits) : undefined;
  const overrides = {
    endpoint,
    interfaces: settings.list(keyFor('interface')),
    region: settings.text(keyFor('region_name')),
    concurrency: wholeNumber(prefixes.map((name) => byService?.number(name)).find(Boolean)),
  };
  return Object.fromEntries(Object.entries(overrides).filter(([, value]) => value !== undefined));
}

export function readServices(
  settings: Settings,
): Pick<CloudConfig, 'interfaces' | 'overrides' | 'timeoutMs' | 'concurrency'> {
  const overrides = SERVICE_TYPES.map((service) => [service, readOverrides(settings, service)] as const);
  const seconds = settings.number('api_timeout') ?? settings.number('timeout');
  return {
    interfaces: settings.list('interface'),
    overrides: Object.fromEntries(overrides.filter(([, values]) => Object.keys(values).length > 0)),
    timeoutMs: seconds && seconds * 1000,
    concurrency: isMapping(settings.values.get('concurrency'))
      ? undefined
      : wholeNumber(settings.number('concurrency')),
  };
}
