// What Juju would delete if it were asked, and we would not.
import type { ProjectRun } from '../../engine/project-run.js';
import { findsGroupsByTag, heedsStorageFlags, sparesOtherPorts, type ModelStatus } from './api/index.js';
import { describe, keyOf, labelOf, type KindName } from '../../kinds/resources.js';
import { beginsLikeGroupOf, isPortInJujusReach, isTaggedFor, looksJujuMade } from './claims/marks.js';
import type { Entry } from '../../plan/plan.js';
import { splitRemark } from '../../text.js';
import { wouldTake } from '../../engine/collateral-deletions.js';

export interface DoomedModel {
  uuid: string;
  name: string;
  /** Absent if the controller has not given it. */
  status?: ModelStatus;
}

/** `wouldTake` judges these. */
const isJudged = (entry: Entry | undefined): boolean => !!(entry?.marked || entry?.unfinished);

/** Groups that are not the models' own, and go with them because Juju goes by a tag, or by the start of a name. */
function wouldMistakeGroups({ plan, cloud }: ProjectRun, { uuid }: DoomedModel, version: string): string[] {
  const { entries, view } = plan;
  const staysInUse = (id: string): boolean =>
    view.inventory.all('port').some((port) => port.groupIds.includes(id) && view.actionOn(port) === undefined);
  return view.inventory
    .all('security-group')
    .filter((group) => group.projectId === cloud.projectId && !entries.has(keyOf(group)))
    .flatMap((group) => {
      const why = isTaggedFor(group, uuid)
        ? "since it has the model's tag"
        : !findsGroupsByTag(version) &&
          beginsLikeGroupOf(group, uuid) &&
          "although its name only begins like the model's";
      return why && !staysInUse(group.id) ? `${describe(group)}, ${why}` : [];
    });
}

/** Ports that Juju picks by name when it deletes these servers of one model. */
function wouldMistakePorts({ plan }: ProjectRun, servers: Entry[], modelUuid: string, version: string): string[] {
  const serversById = new Map(servers.map(({ resource }) => [resource.id, resource]));
  // Juju may refuse one machine and remove the next, so a port is safe only with the servers of its own part.
  const parts = [...new Set(servers.map(({ part }) => part))];
  const takesAll = servers.length > 0 && !sparesOtherPorts(version);
  return plan.view.inventory.all('port').flatMap((port) => {
    const entry = plan.entries.get(keyOf(port));
    const server = serversById.get(port.deviceId);
    if (server && looksJujuMade(port) && entry?.action !== 'delete' && !isJudged(entry))
      return `${describe(port)}, since it is attached to ${describe(server)} and its name begins with "juju-"`;
    const isMeant = (entry?.action === 'delete' || isJudged(entry)) && parts.every((part) => part === entry?.part);
    return takesAll && isPortInJujusReach(port, modelUuid) && !isMeant
      ? `${describe(port)}, since Juju ${version} deletes every port that is named for the model along with any one server (fixed in 3.6.12 and 4.0.1)`
      : [];
  });
}

/** Juju deletes the volumes that it counts as storage by their ids, so taking its marks off does not save them. */
function wouldTakeStorage({ plan, settings }: ProjectRun, { name, status }: DoomedModel, version: string): string[] {
  if (settings.choices.storage === 'release') {
    return heedsStorageFlags(version) || status?.volumes === 0
      ? []
      : [`possibly the volumes of ${name}, since Juju ${version} ignores --release-storage (fixed in 4.0.15)`];
  }
  return (status?.volumeIds ?? []).flatMap((id) => {
    const volume = plan.view.inventory.get('volume', id);
    const entry = volume && plan.entries.get(keyOf(volume));
    return volume && entry?.action !== 'delete' && !isJudged(entry)
      ? `${describe(volume)}, which has lost the model's marks, since Juju still counts it as storage`
      : [];
  });
}

/** Juju deletes by marks and names, whatever it counts, so what we cannot list we cannot protect. */
const wouldTakeUnseen = ({ plan }: ProjectRun, kinds: KindName[], name: string): string[] =>
  kinds.flatMap((kind) => {
    const failure = plan.view.inventory.listFailures.get(kind);
    return failure
      ? `any ${labelOf(kind)} of ${name}, although unmoor cannot see whether one is to be kept, and cannot release it (${failure.reason})`
      : [];
  });

const serversOf = (project: ProjectRun, part?: string): Entry[] =>
  project.entriesOf(part).filter((entry) => entry.resource.kind === 'server' && isJudged(entry));

/** Why a controller of this version must not be asked to destroy these models, as things now stand. */
export const objectionsToDestroying = (
  projects: readonly ProjectRun[],
  models: DoomedModel[],
  version: string,
): string[] => [
  // A failed listing comes first, since it is the cause of much of the rest.
  ...new Set(
    projects.flatMap((project) =>
      models.flatMap(({ name }) => wouldTakeUnseen(project, ['server', 'port', 'security-group', 'volume'], name)),
    ),
  ),
  ...wouldTake(projects, (part) => models.some(({ uuid }) => uuid === part)),
  ...new Set(
    projects.flatMap((project) =>
      models.flatMap((model) => [
        ...wouldMistakeGroups(project, model, version),
        ...wouldMistakePorts(project, serversOf(project, model.uuid), model.uuid, version),
        ...wouldTakeStorage(project, model, version),
      ]),
    ),
  ),
];

/** The same for the machines that the site plans to remove. Juju only detaches their volumes. */
export const objectionsToRemoving = (project: ProjectRun, model: DoomedModel, version: string): string[] => [
  ...wouldTake([project]),
  ...wouldMistakePorts(project, serversOf(project), model.uuid, version),
  ...wouldTakeUnseen(project, ['server', 'port', 'security-group'], model.name),
];

/** @param wayOn How to leave Juju out of it, if that can be done. */
export const refusalOver = (objections: string[], wayOn: string | undefined): string[] =>
  objections.slice(0, 1).map((first) => {
    const more = objections.length > 1 ? `, and ${objections.length - 1} more` : '';
    return `Juju would delete ${first}${more}. Settle that first${wayOn ? `, or ${wayOn}` : '.'}`;
  });

/** A command at the end of a sentence. */
export function inSentence(lead: string, line: string): string {
  const { command, remark } = splitRemark(line);
  return `${lead}${remark ? ` (${remark})` : ''}: ${command}`;
}
