import { UserError } from '../../errors.js';
import { FinalError } from '../cloud-error.js';
import type { CloudConfig } from '../config/cloud-config.js';
import { oneLine } from './answers.js';
import type { Login } from './login.js';
import {
  canonicalServiceType,
  MAY_BE_GLOBAL,
  namesOf,
  resembles,
  usualSpelling,
  type ServiceType,
} from './service-types.js';
import { identityUrl, parseHttpUrl, withoutTrailingSlash } from './urls.js';

export interface Endpoints {
  region: string | undefined;
  endpoint: (service: ServiceType) => string | undefined;
  otherRegions: string[];
  /** The types of the services in this region, or in none, that we have no client for. */
  unknownServices: string[];
}

/** The cloud seems to have the service, but under a type that promises no API that we know. Nothing is sent to it. */
export class UnknownServiceType extends FinalError {
  constructor(service: ServiceType, types: string[], remedy: string) {
    super(
      `the catalog lists it only as ${listed(types)}, which may have another API. ` +
        `If it has OpenStack's, set ${remedy} to its URL. To go on without it, give --skip-service ${service}`,
      { service },
    );
  }
}

const interfaceName = (name: string): string => name.replace(/URL$/, '');
const distinct = (items: (string | undefined)[]): string[] => [...new Set(items.flatMap((item) => item || []))].sort();
const listed = (items: string[]): string => items.map(oneLine).join(', ');

const entriesOf = ({ catalog }: Login) =>
  catalog.flatMap(({ type, endpoints }) =>
    endpoints.flatMap(({ url, interface: name, region, region_id: regionId }) =>
      type && url
        ? [
            {
              type: usualSpelling(type),
              url,
              interface: interfaceName(name ?? ''),
              region: regionId || region || undefined,
            },
          ]
        : [],
    ),
  );

/** Settles the region at once. A service's own trouble is thrown only when that service is asked for. */
export function readCatalog(config: CloudConfig, login: Login): Endpoints {
  const refusal = (cause: string): UserError => new UserError(`Cloud "${config.name}" at ${config.auth.url} ${cause}`);
  const catalog = entriesOf(login);
  const entries = catalog.filter(({ type }) => canonicalServiceType(type));
  const regional = entries.filter(({ type }) => !MAY_BE_GLOBAL.includes(canonicalServiceType(type)!));
  const regions = distinct(regional.map(({ region }) => region));
  const choices = `${listed(regions)}. Choose one with --os-region-name or OS_REGION_NAME.`;
  const checkRegion = (name: string | undefined): void => {
    if (name && regions.length > 0 && !regions.includes(name))
      throw refusal(`has no region "${name}". It has ${choices}`);
  };
  if (!config.region && regions.length > 1) throw refusal(`has several regions: ${choices}`);
  checkRegion(config.region);
  const region = config.region || regions[0];

  function lookUp(service: ServiceType, remedy: string): string | undefined {
    if (service === 'identity') return identityUrl(new URL(config.auth.url));
    const own = config.overrides?.[service];
    if (own?.endpoint) return own.endpoint.replace(/%\((project|tenant)_id\)s/g, () => login.project.id);
    const mayBeGlobal = MAY_BE_GLOBAL.includes(service);
    if (regional.length === 0 && !mayBeGlobal) throw refusal(`gave an empty service catalog. Set ${remedy}.`);
    if (!mayBeGlobal) checkRegion(own?.region);

    const chosen = own?.region ?? config.region;
    const all = entries.filter(({ type }) => canonicalServiceType(type) === service);
    const here = all.filter((entry) => !chosen || entry.region === chosen);
    if (here.length === 0) {
      if (all.some((entry) => !entry.region)) throw refusal(`lists ${service} without a region. Set ${remedy}.`);
      const wantedRegion = chosen ?? region;
      const alike = catalog.filter(
        (entry) => resembles(entry.type, service) && (!wantedRegion || !entry.region || entry.region === wantedRegion),
      );
      if (alike.length > 0) throw new UnknownServiceType(service, distinct(alike.map(({ type }) => type)), remedy);
      return undefined;
    }
    const wanted = (own?.interfaces ?? config.interfaces ?? ['public']).map(interfaceName);
    for (const type of namesOf(service)) {
      for (const name of wanted) {
        const matches = here.filter((entry) => entry.type === type && entry.interface === name);
        const urls = distinct(matches.map(({ url }) => withoutTrailingSlash(url)));
        if (urls.length > 1 && urls.every((url) => parseHttpUrl(url))) {
          throw refusal(`has several ${name} endpoints for ${service}: ${listed(urls)}. Choose one with ${remedy}.`);
        }
        if (urls.length > 0) return urls.find((url) => !parseHttpUrl(url)) ?? urls[0];
      }
    }
    const offered = listed(distinct(here.map((entry) => entry.interface)));
    throw refusal(
      `has no ${wanted.join(' or ')} endpoint for ${service}, only ${offered}. Set interface or ${remedy}.`,
    );
  }

  const known = new Map<ServiceType, string | undefined>();
  function endpoint(service: ServiceType): string | undefined {
    if (!known.has(service)) {
      const remedy = `${service.replaceAll('-', '_')}_endpoint_override`;
      const url = lookUp(service, remedy);
      if (url !== undefined && !parseHttpUrl(url)) throw refusal(`has an unusable URL for ${service}. Set ${remedy}.`);
      known.set(service, url && withoutTrailingSlash(url));
    }
    return known.get(service);
  }
  const unknown = catalog.filter((entry) => !canonicalServiceType(entry.type) && (entry.region ?? region) === region);
  return {
    region,
    endpoint,
    otherRegions: distinct(
      catalog.map((entry) => (entry.type === 'identity' || entry.region === region ? '' : entry.region)),
    ),
    unknownServices: distinct(unknown.map(({ type }) => type)),
  };
}
