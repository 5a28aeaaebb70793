// What OpenShift writes besides its tag. `rest` follows the infra id, and must fit too, so that a longer id never matches.
import type { Resource } from '../../kinds/resources.js';
import { handleOn, nameOnPort, OPENSHIFT_NAMESPACES } from '../../kubernetes/capo-marks.js';

export const isNamedGroup = (rest: string): boolean =>
  /^(master|worker)(-.+)?$/.test(rest) && !/-(master|worker)(-|$)/.test(rest);

export const isNamedServer = (rest: string): boolean => /^(bootstrap|(master|worker)-\d+)$/.test(rest);

const MACHINE = 'bootstrap|master-(?:[a-z0-9]{5}-)?\\d+|worker-(?:\\d+-)?[a-z0-9]{5}';

/** A root volume that is attached goes by its server instead. */
export function isNamedVolume(rest: string, { name, description }: Resource, isAttached: boolean): boolean {
  if (/^dynamic-pvc-[0-9a-f-]{36}$/.test(rest)) return true;
  const isTerraforms = /^(bootstrap|master-\d+)$/.test(rest) && description === 'Created By OpenShift Installer';
  const isMachines =
    new RegExp(`^(${MACHINE})-root$`).test(rest) && description === `Root volume for ${name.replace(/-root$/, '')}`;
  return !isAttached && (isTerraforms || isMachines);
}

/** Tags come in a second request, or not at all from a MachineSet that was written by hand. */
export function isUntaggedOf(infraId: string, resource: Resource): boolean {
  const { kind, tags, description } = resource;
  if (kind === 'floating-ip' && description === `${infraId}-bootstrap-fip`) return true;
  if (['server', 'port', 'trunk'].includes(kind) && tags.includes(`openshift-machine-api-${infraId}`)) return true;
  const handle = handleOn(resource) ?? nameOnPort(resource);
  return OPENSHIFT_NAMESPACES.some((namespace) => handle === `${namespace}-${infraId}`);
}
