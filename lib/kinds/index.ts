import { floatingIp } from './floating-ip.js';
import type { Kind } from './kind.js';
import { port } from './port.js';
import type { KindName, Resource, ResourceOf } from './resources.js';
import { securityGroup, securityGroupRule } from './security-group.js';
import { server } from './server.js';
import { snapshot } from './snapshot.js';
import { trunk } from './trunk.js';
import { volume } from './volume.js';

/** In the order that reports list them. */
const declarations: { [Name in KindName]: Kind<ResourceOf<Name>> } = {
  server,
  trunk,
  port,
  'floating-ip': floatingIp,
  snapshot,
  volume,
  'security-group': securityGroup,
  'security-group-rule': securityGroupRule,
};

export const KIND_NAMES = Object.keys(declarations) as KindName[];
export const kindNamed = (name: KindName): Kind => declarations[name];
export const kindOf = (resource: Resource): Kind => declarations[resource.kind];
