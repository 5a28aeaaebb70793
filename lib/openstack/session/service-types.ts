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
} satisfies Record<string, string[]>;

export type ServiceType = keyof typeof aliases;

export const SERVICE_TYPES = Object.keys(aliases) as readonly ServiceType[];

export const namesOf = (service: ServiceType): string[] => [service, ...aliases[service]];

export function canonicalServiceType(name: string): ServiceType | undefined {
  const spelling = name.toLowerCase().replaceAll('_', '-');
  return SERVICE_TYPES.find((service) => namesOf(service).includes(spelling));
}
