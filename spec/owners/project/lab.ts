import { createStack } from '../../support/stack-scene.js';
import { group, hot, of } from '../heat/differential/heat.js';

export const addLabStack = (tenant) =>
  createStack(tenant, 'web', {
    template: hot({ net: of('Neutron::Net', { name: 'stacked' }), group: group('stacked') }),
  });
