// What Juju would delete if it were asked, and we would not.
import type { Teardown } from '../engine/teardown.js';
import type { ModelStatus } from '../juju/api/index.js';
import { describe, keyOf } from '../kinds/resources.js';
import { isGroupInJujusReach } from '../owners/juju-marks.js';

/** Groups that are not the models' own, and go with them because Juju matches only the start of a name. */
export function wouldMistake(sites: readonly Teardown[], modelUuids: readonly string[]): string[] {
  return sites.flatMap(({ plan: { entries, view }, cloud }) => {
    const staysInUse = (id: string): boolean =>
      view.inventory.all('port').some((port) => port.groupIds.includes(id) && view.actionOn(port) === undefined);
    return view.inventory
      .all('security-group')
      .filter((group) => group.projectId === cloud.projectId && !entries.has(keyOf(group)))
      .filter((group) => modelUuids.some((uuid) => isGroupInJujusReach(group, uuid)) && !staysInUse(group.id))
      .map((group) => `${describe(group)}, although its name only begins like the model's`);
  });
}

/**
 * Volumes that Juju would delete while we cannot see, and so cannot protect, one that is to stay.
 *
 * @param status Absent if the controller has not given it.
 */
export function wouldTakeUnseen(sites: readonly Teardown[], name: string, status: ModelStatus | undefined): string[] {
  return sites.flatMap(({ observer, settings: { choices, skip } }) => {
    const unread = observer.inventory.unread.get('volume');
    if (!unread) return [];
    if (choices.storage === 'destroy' && status?.volumes !== 0)
      return [`the volumes of ${name}, although we cannot see whether one is to be kept (${unread.reason})`];
    if (choices.storage === 'release' && !skip.includes('block-storage'))
      return [`any volume of ${name} that it does not count as storage, since we cannot release it (${unread.reason})`];
    return [];
  });
}

/** For a run that goes ahead without Cinder. */
export const notesOnUnseen = (sites: readonly Teardown[]): string[] =>
  sites.some(({ observer }) => observer.inventory.unread.has('volume'))
    ? [
        "Juju deletes every volume that has a model's mark and that it does not count. Without Cinder we cannot see those.",
      ]
    : [];

export const refusalOver = (objections: string[]): string[] =>
  objections.slice(0, 1).map((first) => {
    const more = objections.length > 1 ? `, and ${objections.length - 1} more` : '';
    return `Juju would delete ${first}${more}. Settle that first, or give the UUID and --force to leave Juju out of it.`;
  });
