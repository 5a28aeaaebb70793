/** Each service's other names in catalogs and configuration, best first. */
const aliases = {
  compute: [],
  network: [],
  'block-storage': ['volumev3', 'volumev2', 'volume', 'block-store'],
  'load-balancer': [],
  orchestration: [],
  image: [],
  'object-store': [],
  'shared-file-system': ['sharev2', 'share'],
  dns: [],
  'key-manager': [],
  'container-infra': ['container-infrastructure-management', 'container-infrastructure'],
  identity: [],
} satisfies Record<string, string[]>;

export type ServiceType = keyof typeof aliases;

export const SERVICE_TYPES = Object.keys(aliases) as readonly ServiceType[];

/** Clouds often file these under a region of their own, so they say nothing of which regions there are to choose. */
export const MAY_BE_GLOBAL: readonly ServiceType[] = ['identity', 'dns', 'key-manager'];

export const namesOf = (service: ServiceType): string[] => [service, ...aliases[service]];

export const usualSpelling = (name: string): string => name.toLowerCase().replaceAll('_', '-');

export const canonicalServiceType = (name: string): ServiceType | undefined =>
  SERVICE_TYPES.find((service) => namesOf(service).includes(usualSpelling(name)));

/** What some clouds call a service that may, or may not, have OpenStack's API. */
const lookAlikes: Partial<Record<ServiceType, string[]>> = {
  'block-storage': ['cinder'],
  'load-balancer': ['octavia', 'elb', 'lbaas', 'loadbalancing'],
  orchestration: ['heat'],
  image: ['glance'],
  'object-store': ['swift'],
  'shared-file-system': ['manila'],
  dns: ['designate'],
  'key-manager': ['barbican'],
};

/** Without a vendor's prefix, punctuation or version: `rax:load-balancer`, `elbv3`. */
const stemOf = (type: string): string => type.toLowerCase().replaceAll(/^.*:|[-_]|v\d[\d.]*$/g, '');

export const resembles = (type: string, service: ServiceType): boolean =>
  [...namesOf(service), ...(lookAlikes[service] ?? [])].some((name) => stemOf(name) === stemOf(type));
