import { randomUUID } from 'node:crypto';
import type { ServerState, Tenant } from './tenant.js';

export interface MachineOptions {
  state?: ServerState;
  locked?: boolean;
  /** Boot on a port made in advance, as Juju does for spaces. */
  premadePort?: boolean;
  /** Attach a volume that carries the model's marks. */
  volume?: boolean;
  rootVolume?: boolean;
  /** Added to Juju's own, which it can override. */
  metadata?: Record<string, string>;
}

export interface ModelOptions {
  controllerUuid: string;
  modelUuid: string;
  name: string;
  machines: MachineOptions[];
  isController?: boolean;
  /** Tag the groups, as Juju does from late 3.6. */
  taggedGroups?: boolean;
}

export interface Machine {
  server: string;
  group: string;
  /** The port made in advance. `tenant.portsOf(server)` gives Nova's. */
  port?: string;
  volume?: string;
  rootVolume?: string;
}

export interface Model {
  baseGroup: string;
  machines: Machine[];
  servers: string[];
  /** The base group, then each machine's. */
  groups: string[];
}

/** Makes what Juju would for one model, in its default firewall mode, on the tenant's home network. */
export async function jujuModel(tenant: Tenant, options: ModelOptions): Promise<Model> {
  const { controllerUuid, modelUuid, name } = options;
  const marks = { 'juju-controller-uuid': controllerUuid, 'juju-model-uuid': modelUuid };
  const prefix = `juju-${modelUuid.slice(-6)}-${name}`;
  const tags = options.taggedGroups ? Object.entries(marks).map((mark) => mark.join('=')) : [];
  const makeGroup = (suffix: string) =>
    tenant.group({ name: `juju-${controllerUuid}-${modelUuid}${suffix}`, description: 'juju group', tags });

  const makePort = (groups: string[]) =>
    tenant.port({
      name: `juju-${modelUuid}-${randomUUID().slice(0, 8)}`,
      description: 'Port created by juju for space aware networking',
      groups,
    });

  const makeVolume = (number: number) =>
    tenant.volume({
      name: `${prefix}-volume-${number}`,
      metadata: { ...marks, 'juju-storage-instance': `data/${number}`, 'juju-storage-owner': `app/${number}` },
    });

  const baseGroup = await makeGroup('');
  await tenant.rule(baseGroup, baseGroup);

  async function makeMachine(machine: MachineOptions, number: number): Promise<Machine> {
    const group = await makeGroup(`-${number}`);
    const groups = [baseGroup, group];
    const port = machine.premadePort ? await makePort(groups) : undefined;
    const volume = machine.volume ? await makeVolume(number) : undefined;
    const server = await tenant.server({
      name: `${prefix}-${number}`,
      metadata: {
        ...marks,
        'juju-machine-id': `${name}-machine-${number}`,
        ...(options.isController && { 'juju-is-controller': 'true' }),
        ...machine.metadata,
      },
      groups,
      ports: port ? [port] : [],
      volumes: volume ? [volume] : [],
      rootVolume: machine.rootVolume,
      state: machine.state,
      locked: machine.locked,
    });
    const rootVolume = machine.rootVolume ? await tenant.rootVolumeOf(server) : undefined;
    return { server, group, port, volume, rootVolume };
  }

  // Side by side, since a real cloud is slow; in batches, since a model can be huge.
  const machines: Machine[] = [];
  while (machines.length < options.machines.length) {
    const first = machines.length;
    const batch = options.machines.slice(first, first + 10);
    machines.push(...(await Promise.all(batch.map((machine, at) => makeMachine(machine, first + at)))));
  }
  return {
    baseGroup,
    machines,
    servers: machines.map(({ server }) => server),
    groups: [baseGroup, ...machines.map(({ group }) => group)],
  };
}
