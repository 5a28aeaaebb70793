import { labelOf } from '../../lib/kinds/resources.js';
import type { Holdings, Survey, SurveyedModel } from '../../lib/owners/survey/result.js';
import { groupBy } from '../../lib/maps.js';
import { remarksOn } from '../../lib/runs/explanation.js';
import { titled } from '../../lib/runs/titles.js';
import { plural } from '../../lib/text.js';
import type { Format } from '../flags.js';
import { Brevity } from './brevity.js';
import { paragraphs, placeLines, remarkLines } from './lines.js';
import { print, printData } from './write.js';

const counted = (holds: Record<string, number>): string =>
  Object.entries(holds)
    .map(([kind, count]) => plural(count, labelOf(kind)))
    .join(', ');

const modelLines = ({ name, uuid, life, reason, holds }: SurveyedModel): string[] => [
  `  model ${titled(name, uuid)}: ${counted(holds)}`,
  `      ${life}: ${reason}`,
];

const UNITS = [
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
] as const;

function holdingLines(title: string, { ageSeconds, holds, command }: Holdings): string[] {
  const [unit, seconds] = UNITS.find(([, length]) => (ageSeconds ?? 0) >= length) ?? UNITS[2];
  const age = ageSeconds === null ? '' : `, ${plural(Math.floor(ageSeconds / seconds), unit)} old`;
  return [`  ${title}${age}`, `      ${counted(holds)}`, `      ${command}`];
}

/** A paragraph for each project, with those first that Keystone no longer has. */
function ownerParagraphs({ owners, unexplained, projects }: Survey): string[][] {
  const byId = new Map(projects?.map((one) => [one.id, one]));
  const items = [
    ...owners.map((one) => ({ one, title: `${one.type} ${titled(one.name, one.id)}: ${one.state}` })),
    ...unexplained.map((one) => ({ one, title: 'No owner that unmoor knows' })),
  ];
  const isDeleted = (id: string): number => Number(byId.get(id)?.state === 'deleted');
  return [...groupBy(items, ({ one }) => one.projectId)]
    .sort(([one], [other]) => isDeleted(other) - isDeleted(one))
    .map(([id, own]) => {
      const { name, state = 'enabled' } = byId.get(id) ?? {};
      const remark = { enabled: '', disabled: ', which is disabled', deleted: ', which no longer exists' }[state];
      const heading = projects ? `Project ${titled(name, id)}${remark}:` : 'Owners:';
      return [heading, ...own.flatMap(({ one, title }) => holdingLines(title, one))];
    });
}

export async function printSurvey(survey: Survey, format: Format): Promise<void> {
  if (format !== 'text') return printData(survey, format);
  const { cloud, controllers, quotas, sweepCommand } = survey;
  print(
    paragraphs(
      placeLines(cloud!),
      controllers.length > 0 ? [] : ["Nothing here carries Juju's marks."],
      ...controllers.map(({ name, uuid, life, reason, models }) => [
        `Controller ${titled(name, uuid ?? '(none named)')}`,
        `      ${life}: ${reason}`,
        ...models.flatMap(modelLines),
      ]),
      ...ownerParagraphs(survey),
      [
        ...(quotas.length > 0 ? ['Quota use:'] : []),
        ...quotas.map(({ kind, used, limit }) => {
          const of = limit === null ? 'an unknown limit' : limit < 0 ? 'unlimited' : limit;
          return `  ${`${labelOf(kind)}s`.padEnd(16)} ${used} of ${of}`;
        }),
      ],
      remarkLines(remarksOn({ ...survey, skipped: [...survey.skipped, ...survey.notListed] }), new Brevity(Infinity)),
      sweepCommand ? ['To see what a sweep would remove:', `  ${sweepCommand}`] : [],
    ),
  );
}
