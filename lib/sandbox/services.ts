import { compute } from './compute/service.js';
import { containerInfra } from './container-infra/service.js';
import { perCloud } from './core/cloud.js';
import type { Service } from './core/service.js';
import { dns } from './dns/service.js';
import { identity } from './identity/service.js';
import { image } from './image/service.js';
import { keyManager } from './key-manager/service.js';
import { loadBalancer } from './load-balancer/service.js';
import { network } from './network/service.js';
import { objectStore } from './object-store/service.js';
import { orchestration } from './orchestration/service.js';
import { share } from './share/service.js';
import { volume } from './volume/service.js';

/** The services that a cloud has. A new one needs only its folder and a place in this list. */
export const servicesOf = perCloud((cloud): Service[] => {
  const others = [
    compute,
    network,
    volume,
    image,
    loadBalancer,
    objectStore,
    orchestration,
    share,
    dns,
    keyManager,
  ].filter(({ name, type, product }) => [name, type, product].every((alias) => cloud.has(alias)));
  if (cloud.options.with?.includes('magnum')) others.push(containerInfra);
  return [identity(others), ...others];
});
