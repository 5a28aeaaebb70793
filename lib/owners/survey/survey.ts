import { placeOf, reportOn } from '../../engine/reporting.js';
import { KIND_NAMES, kindNamed, withAllTheyRead } from '../../kinds/index.js';
import type { KindName } from '../../kinds/resources.js';
import type { ServiceType } from '../../openstack/session/index.js';
import { JUJU_OWNER } from '../juju/claims/marks.js';
import { countByKind, ownersIn } from './owners.js';
import type { Survey, SurveyedModel } from './result.js';
import { append } from '../../maps.js';
import { readQuotas } from '../../openstack/quotas.js';
import { assessModels, controllerLife } from '../juju/claims/life.js';
import { takeCensus, type CensusScope } from '../juju/census.js';
import type { Planning } from '../../engine/planning.js';
import { shellCommand } from '../../text.js';

/** Nothing lists these for every project at once. */
const ONLY_BY_PROJECT: KindName[] = ['container', 'secret', 'secret-container', 'ptr-record'];

/** Every owner that unmoor knows, and what none of them explains. It writes nothing. */
export async function takeSurvey(planning: Planning, scope: CensusScope): Promise<Survey> {
  const kinds = KIND_NAMES.filter((name) => !scope.allProjects || !ONLY_BY_PROJECT.includes(name));
  const census = await takeCensus(planning, { ...scope, kinds });
  const { project, projects, resources, known, names } = census;
  const models = assessModels(resources, known);
  const byController = new Map<string | null, SurveyedModel[]>();
  for (const { model, life, reason } of models) {
    const holds = countByKind([...model.marked, ...model.stamped]);
    const surveyed = { uuid: model.uuid, name: names.get(model.uuid) ?? null, life, reason, holds };
    for (const uuid of model.controllers.size > 0 ? model.controllers : [null]) append(byController, uuid, surveyed);
  }
  const { unchecked: all, skipped } = reportOn(project, true);
  // Only what Juju's leaks are judged by can make a survey fail.
  const needed = withAllTheyRead(JUJU_OWNER.kinds, true);
  const failed = new Set(
    project.observer.failed.flatMap(([name]) => (needed.has(name) ? kindNamed(name).service : [])),
  );
  const counts = ({ service, accepted }: Survey['unchecked'][number]): boolean =>
    accepted || failed.has(service as ServiceType);
  const sweep = [
    ...['unmoor', 'sweep', '--dry-run'],
    ...(scope.controller === undefined ? [] : ['--controller', scope.controller]),
    ...(scope.allProjects ? ['--all-projects'] : []),
    ...planning.placeFlags(project.cloud),
  ];
  const onlyByProject = { service: 'object-store, key-manager', reason: 'they list one project at a time' };
  return {
    version: 1,
    cloud: placeOf(project),
    controllers: [...byController].map(([uuid, models]) => ({
      uuid,
      name: known.get(uuid ?? '')?.name ?? null,
      ...(uuid
        ? controllerLife(uuid, resources, known)
        : { life: 'unknown', reason: 'these models name no controller' }),
      models,
    })),
    quotas: scope.allProjects ? [] : await readQuotas(project.cloud, countByKind(resources)),
    ...(await ownersIn(planning, census, models)),
    ...(scope.allProjects && { projects: projects.map(({ id, name, state }) => ({ id, name, state })) }),
    ...(models.some(({ life }) => life === 'orphaned') && { sweepCommand: shellCommand(sweep) }),
    unchecked: all.filter(counts),
    notListed: [
      ...all.filter((one) => !counts(one)).map(({ service, reason }) => ({ service, reason })),
      ...(scope.allProjects ? [onlyByProject] : []),
    ],
    skipped,
  };
}
