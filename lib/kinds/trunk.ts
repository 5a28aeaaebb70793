import { allPages } from '../openstack/paging.js';
import { confirmServerGone, unlessGone } from './answers.js';
import type { Kind, Link, Step } from './kind.js';
import { basicsOf, ifSupported } from './neutron.js';
import { goesBeforeServer } from './relations.js';
import { describe, type Trunk } from './resources.js';

export const trunk: Kind<Trunk> = {
  service: 'network',
  milestone: 'waiting-ports-release',

  async list(cloud) {
    const listing = allPages('network', 'trunks', (page) =>
      cloud.network.GET('/v2.0/trunks', { params: { query: { project_id: cloud.projectId, ...page } } }),
    );
    return (await ifSupported(cloud, 'trunk', listing)).map((item) => ({
      kind: 'trunk',
      ...basicsOf(item),
      parentPortId: item.port_id,
      subportIds: item.sub_ports.map((subport) => subport.port_id),
      enabled: item.admin_state_up,
    }));
  },

  reads: () => ['server', 'port'],

  holds(item, view) {
    const server = view.inventory.get('server', view.inventory.get('port', item.parentPortId)?.deviceId);
    if (!server || goesBeforeServer(item, view)) return [];
    return [{ by: server, how: 'on a port of', freeWith: ['server', 'remove', 'port', server.id, item.parentPortId] }];
  },

  links: (item, { inventory }) =>
    item.subportIds.flatMap((id): Link[] => {
      const subport = inventory.get('port', id);
      return subport ? [{ to: subport, action: 'delete', reason: `a subport of ${describe(item)}`, stamp: true }] : [];
    }),

  remove({ id, enabled, parentPortId }, { inventory }) {
    const params = { path: { id } };
    const steps: Step[] = [];
    const deviceId = inventory.get('port', parentPortId)?.deviceId;
    if (deviceId && !inventory.get('server', deviceId)) {
      steps.push({ does: 'delete it', send: (cloud) => confirmServerGone(cloud, deviceId) });
    }
    // Neutron refuses to delete a disabled trunk.
    if (!enabled) {
      const body = { trunk: { admin_state_up: true } };
      const send: Step['send'] = (cloud) => unlessGone(cloud.network.PUT('/v2.0/trunks/{id}', { params, body }));
      steps.push({ does: 'enable it', send });
    }
    const send: Step['send'] = (cloud) => unlessGone(cloud.network.DELETE('/v2.0/trunks/{id}', { params }));
    return [...steps, { does: 'delete it', send }];
  },
};
