import type { Cloud } from '../core/cloud.js';
import { mayTouch, ok, type Service } from '../core/service.js';
import { collectionRoutes } from './collection.js';
import { extraRoutes } from './extras.js';
import { floatingIpKind } from './floating-ips.js';
import { groupKind, ruleKind } from './groups.js';
import { networkKind, seedExternalNetwork, subnetKind } from './networks.js';
import { portKind } from './ports.js';
import { routerRoutes, routerKind } from './routers.js';
import { httpError, neutronError } from './store.js';
import { subnetPoolKind } from './subnet-pools.js';
import { subportRoutes, trunkKind } from './trunks.js';

const EXTENSIONS = [
  'address-group',
  'address-scope',
  'expose-port-forwarding-in-fip',
  'fwaas_v2',
  'qos',
  'quotas',
  'rbac-policies',
  'vpn-endpoint-groups',
  'vpnaas',
  'external-net',
  'extraroute',
  'extraroute-atomic',
  'filter-validation',
  'pagination',
  'project-id',
  'revision-if-match',
  'router',
  'security-group',
  'standard-attr-description',
  'standard-attr-revisions',
  'standard-attr-tag',
  'standard-attr-timestamp',
  'subnet_allocation',
  'trunk',
  'trunk-details',
];

const extensionsOf = (cloud: Cloud) =>
  EXTENSIONS.filter((alias) => cloud.has(alias)).map((alias) => ({ alias, name: alias, description: '', links: [] }));

export const network: Service = {
  name: 'network',
  type: 'network',
  product: 'neutron',
  base: '',
  refuse: httpError,
  seed: seedExternalNetwork,
  routes: {
    'GET /v2.0/extensions': ({ cloud }) => ok({ extensions: extensionsOf(cloud) }),
    'GET /v2.0/quotas/:project': ({ caller }, id) => {
      if (!mayTouch(caller, id)) throw neutronError(403, 'AdminRequired', 'User does not have admin privileges.');
      return ok({ quota: { security_group: 1000, port: 10_000, floatingip: 1000 } });
    },
    ...extraRoutes,
    ...collectionRoutes(networkKind),
    ...collectionRoutes(subnetKind),
    ...collectionRoutes(subnetPoolKind),
    ...collectionRoutes(portKind),
    ...collectionRoutes(trunkKind, subportRoutes),
    ...collectionRoutes(routerKind, routerRoutes),
    ...collectionRoutes(floatingIpKind),
    ...collectionRoutes(groupKind),
    ...collectionRoutes(ruleKind),
  },
};
