import { unless } from '../errors.js';
import { CloudError } from './cloud-error.js';
import type { Features } from './replies.js';

/** Nova's microversion 2.`minor`, in both spellings, since old releases know only the second. */
export const novaVersion = (minor: number): Record<string, string> => ({
  'OpenStack-API-Version': `compute 2.${minor}`,
  'X-OpenStack-Nova-API-Version': `2.${minor}`,
});

export const cinderVersion = (minor: number): Record<string, string> => ({
  'OpenStack-API-Version': `volume 3.${minor}`,
});

export function minorOf(version = ''): number | undefined {
  const minor = /^\d\.(\d+)$/.exec(version)?.[1];
  return minor ? Number(minor) : undefined;
}

/** Some gateways hide a service's version document. */
export const unlessHidden = <T>(request: Promise<T>): Promise<T | undefined> =>
  unless((error) => error instanceof CloudError && !error.transient, request);

/** The features of a service that is spoken to at this microversion. */
export const upTo =
  (minor: number): Features =>
  () =>
    Promise.resolve({ has: (version) => minorOf(version)! <= minor });
