import type { Report, ResourceName } from '../engine/report.js';
import { labelOf } from '../kinds/resources.js';
import { groupBy } from '../maps.js';
import { plural, withShortUuids } from '../text.js';

type Naming = Pick<Report, 'target' | 'names'>;

export const nameOf = ({ names }: Naming, id: string): string | undefined => names?.find((one) => one.id === id)?.name;

/** A name with its id beside it, or else the id. */
export const titled = (name: string | null | undefined, id: string): string =>
  name && name !== id ? `${name} (${id})` : id;

/** As the user gave it, or else as it has turned out to be called. */
export function targetName(report: Naming): string | undefined {
  const { id = '', name = nameOf(report, id) } = report.target ?? {};
  // Machines are `MODEL:3,4`.
  const [, modelUuid = '', machines = ''] = /^(.+):(.+)$/.exec(id) ?? [];
  const model = nameOf(report, modelUuid);
  return name ?? (model && `${machines.replaceAll(',', ', ')} of ${model}`);
}

/** For a question or a heading. A name that the user did not give has the id beside it. */
export const targetTitle = (report: Naming): string =>
  report.target!.name ?? titled(targetName(report), report.target!.id);

export function subjectOf(report: Naming): string {
  if (!report.target) return 'the teardown';
  const { type, id, name = id } = report.target;
  if (type === 'tagged') return `the resources tagged ${id}`;
  // Only Juju's names can mean several things, so only they need the id each time.
  return type === 'sweep' ? "Juju's leaks" : `${type} ${report.names ? titled(targetName(report), id) : name}`;
}

export const placeOf = ({ cloud, clouds = cloud ? [cloud] : [], kubernetes }: Report): string =>
  [
    ...clouds.map(
      ({ project, region }) =>
        `${project.id === '*' ? '' : 'project '}${project.name}, region ${region ?? '(unnamed)'}`,
    ),
    ...(kubernetes ? [`context ${kubernetes.context}`] : []),
  ].join(' or ');

/** "2 servers, 3 security groups" */
export function tally(resources: readonly Pick<ResourceName, 'kind'>[]): string {
  const byKind = groupBy(resources, ({ kind }) => kind);
  return [...byKind].map(([kind, { length }]) => plural(length, labelOf(kind))).join(', ');
}

/** The names of Juju's security groups are longer than a line. */
const LONG_NAME = 60;

/** For a sentence that has the id nearby. */
export const named = ({ kind, id, name }: ResourceName): string =>
  `${labelOf(kind)} ${name ? `"${name.length > LONG_NAME ? withShortUuids(name) : name}"` : id}`;
