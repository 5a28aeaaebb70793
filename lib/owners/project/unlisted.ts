// What "empty" does not cover.
import type { Report } from '../../engine/report.js';
import type { Cloud } from '../../openstack/cloud.js';
import type { ServiceType } from '../../openstack/session/index.js';

/** Service types that keep nothing for a project, or only show what another service has. */
const HOLD_NOTHING =
  /^(placement|cloudformation|s3|ec2|computev\d+|compute-legacy|baremetal-introspection|identityv\d|rating)$/;

const RARE_KINDS: Partial<Record<ServiceType, string>> = {
  network: 'BGP VPNs, local IPs, metering labels, logs and NDP proxies in Neutron',
  'shared-file-system': 'share groups, replicas, backups and security services in Manila',
  dns: "zone exports, imports and transfer requests, and record sets in other projects' zones, in Designate",
  'key-manager': 'orders and expired secrets in Barbican',
};

function has(cloud: Cloud, service: ServiceType): boolean {
  try {
    return cloud.has(service);
  } catch {
    // It has no usable URL, which matters only where it is listed.
    return true;
  }
}

export function unlistedIn(cloud: Cloud): { unlisted: NonNullable<Report['unlisted']>; notes: string[] } {
  // Only `destroy-cluster --magnum` reads Magnum.
  const magnum = has(cloud, 'container-infra') ? ['container-infra'] : [];
  const services = [...cloud.session.unknownServices.filter((type) => !HOLD_NOTHING.test(type)), ...magnum];
  const regions = cloud.session.otherRegions;
  const rare = Object.entries(RARE_KINDS).flatMap(([service, kinds]) =>
    has(cloud, service as ServiceType) ? kinds : [],
  );
  const notes = [
    services.length > 0 &&
      `unmoor does not know these services, so the project may still have resources in them: ${services.join(', ')}.`,
    regions.length > 0 &&
      `These regions were not looked at: ${regions.join(', ')}. Run this for each with --os-region-name.`,
    `The project, its default security group, and its users' key pairs and credentials stay, unless a stack made them. unmoor does not list ${rare.join('; ')}.`,
  ];
  return { unlisted: { services, regions }, notes: notes.filter((note) => note !== false) };
}
