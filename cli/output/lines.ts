// The pieces that plans, reports and surveys share.
import type { Place, Report, ReportedResource } from '../../lib/engine/report.js';
import { describe } from '../../lib/kinds/resources.js';
import { groupBy } from '../../lib/maps.js';
import type { Remark } from '../../lib/runs/explanation.js';
import { tally, titled } from '../../lib/runs/titles.js';
import { gistOf, splitRemark } from '../../lib/text.js';
import type { Brevity } from './brevity.js';

/** Notes and the like are few and each matters, so they are the last to be cut. */
const REMARKS_WEIGHT = 6;
const REASONS_WEIGHT = 8;

export const paragraphs = (...blocks: string[][]): string[] =>
  blocks.filter((block) => block.length > 0).flatMap((block, index) => (index > 0 ? ['', ...block] : block));

export const commandLines = (lines: readonly string[]): string[] =>
  lines.map(splitRemark).flatMap(({ command, remark }) => [`  ${command}`, ...(remark ? [`  (${remark})`] : [])]);

export const placeLines = ({ name, authUrl, region, project }: Place): string[] => [
  `Cloud:    ${name} (${authUrl})`,
  `Region:   ${region ?? '(unnamed)'}`,
  `Project:  ${project.name} (${project.id})`,
];

/** What the UUIDs in a report's reasons are called. */
export function modelLines({ names = [], target }: Report, brevity: Brevity): string[] {
  const models = names.filter(({ id }) => !target!.id.startsWith(id)).map(({ id, name }) => titled(name, id));
  return brevity
    .lines(models, REMARKS_WEIGHT)
    .map((model, index) => `${(index === 0 ? 'Models:' : '').padEnd(10)}${model}`);
}

/** Each once. Many that are alike must not crowd out the one that differs. */
export const remarkLines = (remarks: readonly Remark[], brevity: Brevity): string[] =>
  [...groupBy(remarks, ({ label }) => label).values()].flatMap((labelled) => {
    const lines = [...new Set(labelled.map(({ label, text }) => `${label}: ${text}`))];
    const [groups, others] = brevity.split([...groupBy(lines, gistOf).values()], REMARKS_WEIGHT);
    return [
      ...groups.flatMap((alike) => brevity.lines(alike, groups.length === 1 ? REMARKS_WEIGHT : 1)),
      ...(others.length > 0 ? [`and ${others.flat().length} more, on other matters`] : []),
    ];
  });

/** Each resource, with its reason below it. Neighbours that share a reason share the line. */
const withReasons = (resources: readonly ReportedResource[]): string[] =>
  resources.flatMap((resource, index) => {
    const [before, after] = [index - 1, index + 1].map((at) => resources[at]?.reason === resource.reason);
    return [`  ${describe(resource)}`, ...(after ? [] : [`      ${before ? 'each: ' : ''}${resource.reason}`])];
  });

/** Of a long list, a few of each kind for each reason. */
export function itemLines(resources: readonly ReportedResource[], brevity: Brevity): string[] {
  const alike = groupBy(resources, ({ kind, reason }) => `${kind} ${gistOf(reason)}`);
  const [groups, others] = brevity.split([...alike.values()], REASONS_WEIGHT);
  return [
    ...groups.flatMap((group) => {
      const [shown, hidden] = brevity.split(group);
      return [...withReasons(shown), ...(hidden.length > 0 ? [`  and ${tally(hidden)} like that`] : [])];
    }),
    ...(others.length > 0 ? [`  and ${tally(others.flat())}`] : []),
  ];
}
