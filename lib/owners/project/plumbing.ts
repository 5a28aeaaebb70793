import { describe, type Resource } from '../../kinds/resources.js';
import { someOf } from '../../text.js';
import { isUuid } from '../../uuid.js';

/** What the cloud itself needs a resource for, if it does. */
function purposeOf(resource: Resource): string | undefined {
  const { name } = resource;
  switch (resource.kind) {
    case 'server':
      return isUuid(/^amphora-(.+)$/.exec(name)?.[1] ?? '') ? "one of Octavia's amphorae" : undefined;
    case 'image':
      return resource.tags.includes('amphora') ? "Octavia's image for amphorae" : undefined;
    case 'port':
      return /^(Octavia:health-mgr|neutron:LOADBALANCERV2-health)/i.test(resource.deviceOwner)
        ? "Octavia's health manager"
        : undefined;
    case 'network':
      if (resource.isExternal) return 'an external network';
      return /^(lb-mgmt(-net)?|manila_service_network)$/.test(name) ? "a service's management network" : undefined;
    default:
      return undefined;
  }
}

export function plumbingRefusals(resources: readonly Resource[]): string[] {
  const found = resources.flatMap((one) => (purposeOf(one) ? `${describe(one)}, ${purposeOf(one)}` : []));
  return found.length > 0
    ? [`The project holds what the cloud itself needs: ${someOf(found, 1)}. Move or delete that by hand first.`]
    : [];
}
