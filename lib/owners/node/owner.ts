import { MACHINE_KINDS } from '../../kinds/index.js';
import type { Obstacle } from '../../kinds/kind.js';
import type { Resource } from '../../kinds/resources.js';
import { STAMP, stampsOn, valuesOf } from '../../kinds/stamps.js';
import { clustersOn } from '../../kubernetes/marks.js';
import type { Finding, Owner } from '../../plan/owner.js';

/** The cloud's side of one node. */
export interface Instance {
  /** The server's id, or else its name. */
  part: string;
  serverId: string | undefined;
  name: string;
  evidence: string;
  /** From its Machine. With it, what the Machine API named after the server can be told. */
  clusterId?: string;
  /** The volumes that its server had at first. The server's own link settles what becomes of them. */
  volumeIds?: readonly string[];
  /** Only Heat may remove it. */
  heat?: {
    members: ReadonlySet<string>;
    /** What shares a nested stack with the server alone. It tells the node's trunk once the server has gone. */
    siblings: ReadonlySet<string>;
    update: Obstacle;
  };
  /** Why it has to stay after all. */
  withheld?: string;
}

/** Beside the stamp, so that the same name finds what is left once the server has gone. */
const NAME_STAMP = 'unmoor-node';

const nodeStamp = (part: string): string => `node:${part}`;
export const stampedParts = (resource: Resource): string[] =>
  stampsOn(resource).flatMap((stamp) => /^node:(.+)$/.exec(stamp)?.[1] ?? []);
export const isStampedFor = (resource: Resource, name: string): boolean =>
  valuesOf(resource, NAME_STAMP).includes(name);

type Evidence = Omit<Finding, 'resource' | 'part'>;

/** What the Machine API made and no server has: ports `<machine>-<suffix>`, and the volume `<machine>-root`. */
function isOrphanOf(resource: Resource, { name, clusterId, volumeIds }: Instance): boolean {
  if (!clusterId || volumeIds?.includes(resource.id) || !resource.name.startsWith(`${name}-`)) return false;
  if (resource.kind === 'volume')
    return resource.description === `Root volume for ${name}` && resource.attachments.length === 0;
  const suffix = resource.name.slice(name.length + 1);
  return (
    resource.kind === 'port' &&
    !resource.deviceId &&
    /^[a-z0-9]+$/.test(suffix) &&
    clustersOn(resource).includes(clusterId)
  );
}

/** Nodes' servers, with their trunks, subports, ports and root volumes. Each is a part. */
export function nodes(id: string, instances: readonly Instance[]): Owner {
  return {
    type: 'node',
    id,
    kinds: MACHINE_KINDS,
    stampFor(part) {
      const { name = '' } = instances.find((one) => one.part === part) ?? {};
      return [...(/^[\w.-]{1,200}$/.test(name) ? [[NAME_STAMP, name] as const] : []), [STAMP, nodeStamp(part)]];
    },
    disowns: () => undefined,

    judge(resources, inventory) {
      function evidenceFor(resource: Resource, instance: Instance): Evidence | undefined {
        const { serverId, heat, part } = instance;
        const isServer = resource.kind === 'server' && resource.id === serverId;
        if (heat) {
          const parent = resource.kind === 'trunk' ? inventory.get('port', resource.parentPortId) : undefined;
          const isTrunk = !!parent && (parent.deviceId ? parent.deviceId === serverId : heat.siblings.has(resource.id));
          if (isServer || isTrunk)
            return { verdict: 'marked', reason: instance.evidence, delegated: true, leftTo: heat.update };
        } else if (isServer) return { verdict: 'marked', reason: instance.evidence };
        else if (resource.kind === 'port' && resource.deviceId === serverId) {
          return { verdict: 'marked', reason: `a port of node ${instance.name}`, stamp: true };
        }
        if (stampedParts(resource).includes(part))
          return {
            verdict: 'stamped',
            reason: `stamped ${STAMP}=${nodeStamp(part)} before what tied it to its owner was deleted`,
          };
        if (heat || !isOrphanOf(resource, instance)) return undefined;
        const reason = `the Machine API made it for ${instance.name}`;
        return { verdict: 'stamped', reason, rootDisk: true, optional: true };
      }

      const findings = instances.flatMap((instance) => {
        const { part, withheld, heat } = instance;
        const subports = new Set(
          inventory.all('trunk').flatMap((trunk) => (evidenceFor(trunk, instance) ? trunk.subportIds : [])),
        );
        return resources.flatMap((resource): Finding[] => {
          if (subports.has(resource.id) && heat?.members.has(resource.id))
            return [{ resource, part, verdict: 'theirs', reason: 'Heat knows it' }];
          const evidence = evidenceFor(resource, instance);
          if (!evidence) return [];
          return [
            withheld ? { resource, part, verdict: 'doubtful', reason: withheld } : { resource, part, ...evidence },
          ];
        });
      });
      return { findings, refusals: [] };
    },
  };
}
