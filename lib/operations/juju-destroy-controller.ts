import type { Teardown } from '../engine/teardown.js';
import { JujuError, type ControllerApi, type Force, type HostedModel, type ModelStatus } from '../juju/api/index.js';
import { openStore, type StoredController } from '../juju/store/index.js';
import { jujuController, type ControllerFacts } from '../owners/juju-controller.js';
import { STORAGE_REFUSAL } from '../plan/plan.js';
import { contact, goOnAlone, isUnreachable, orJujuError } from './juju-contact.js';
import { controllerCloud, hostedSites, type HostedSites } from './juju-controller-sites.js';
import { hasTrace, mayForget, uncheckedModel } from './juju-doubts.js';
import { blockRefusal, countdown, isBlind, JujuLiaison } from './juju-liaison.js';
import { refusalOver, wouldMistake, wouldTakeUnseen } from './juju-overreach.js';
import { wouldTake } from './overreach.js';
import type { Planner, Planning } from './planning.js';

export interface ControllerDestruction extends Force {
  /** `kill-controller`: go on to the cloud whatever the controller does. `timeoutMs` is then our own patience. */
  kill: boolean;
  destroyAllModels: boolean;
}

interface Live {
  api: ControllerApi;
  ownModelUuid: string | undefined;
  hosted: HostedModel[];
}

const UNFINISHED_ELSEWHERE = 'an unfinished model in another project or cloud';
const SHORTEST_CALL_MS = 2000;
const LONGEST_CALL_MS = 30_000;

const isOwnModel = ({ controllerModelUuid }: StoredController, { uuid, name }: HostedModel): boolean =>
  controllerModelUuid ? uuid === controllerModelUuid : name === 'admin/controller';

async function reach(
  planning: Planning,
  controller: StoredController,
  { kill, force, timeoutMs }: ControllerDestruction,
  notes: string[],
): Promise<{ api: ControllerApi | undefined; live?: Live }> {
  const callTimeoutMs = kill ? Math.max(SHORTEST_CALL_MS, Math.min(timeoutMs ?? Infinity, LONGEST_CALL_MS)) : undefined;
  const api = await contact(planning, controller, { mayAsk: true, callTimeoutMs });
  const models = api instanceof Error ? api : await orJujuError(api.allModels());
  if (api instanceof Error || models instanceof Error) {
    const error = models as Error;
    // As in Juju, a controller that is alive and turns us away is not killed without more ado.
    const turnedAway = !(error instanceof JujuError) || error.meaning === 'unauthorized';
    notes.push(goOnAlone(controller, error, force || (kill && (isUnreachable(error) || !turnedAway))));
    return { api: api instanceof Error ? undefined : api };
  }
  const ownModelUuid = controller.controllerModelUuid ?? models.find((model) => isOwnModel(controller, model))?.uuid;
  return { api, live: { api, ownModelUuid, hosted: models.filter((model) => !isOwnModel(controller, model)) } };
}

/** Asks about models, and remembers those that the controller says have moved to another. */
async function statusesOf(api: ControllerApi, uuids: string[], facts: ControllerFacts) {
  const statuses = uuids.length > 0 ? await api.modelStatus(uuids) : new Map<string, ModelStatus | JujuError>();
  for (const [uuid, status] of statuses) {
    if (status instanceof JujuError && status.meaning === 'migrated') facts.migrated.add(uuid);
  }
  return statuses;
}

/** What Juju's own `destroy-controller` would refuse. */
async function politeRefusals(
  api: ControllerApi | undefined,
  live: Live | undefined,
  statuses: (ModelStatus | JujuError)[],
  sites: Teardown[],
  { destroyAllModels }: ControllerDestruction,
): Promise<string[]> {
  const blocked = api && (await orJujuError(api.blockedModels()));
  const nameOf = (uuid: string): string => live?.hosted.find((model) => model.uuid === uuid)?.name ?? uuid;
  const refusals = [...(blocked instanceof Map ? blocked : [])].map(([uuid, blocks]) =>
    blockRefusal(nameOf(uuid), blocks),
  );
  const answers = statuses.filter((status): status is ModelStatus => !(status instanceof JujuError));
  const hasServers = (site: Teardown): boolean => {
    const hosted = new Set(site.hostedParts());
    return [...site.plan.entries.values()].some(({ resource, part }) => resource.kind === 'server' && hosted.has(part));
  };
  const inUse = answers.some((one) => one.machines + one.applications + one.volumes > 0) || sites.some(hasServers);
  if (inUse && !destroyAllModels)
    refusals.push('The controller has hosted models. To destroy them too, give --destroy-all-models.');
  const undecided = !sites[0]!.settings.choices.storage && sites.every(({ plan }) => plan.refusals.length === 0);
  if (undecided && answers.some((one) => one.detachableStorage > 0))
    refusals.push(`Its models have storage. ${STORAGE_REFUSAL}`);
  return refusals;
}

/** `destroy-controller NAME` and `kill-controller NAME`. */
export const destroyNamedController =
  (name: string, destruction: ControllerDestruction): Planner =>
  async (planning) => {
    const { env, warn, settings, cloud: chosenCloud } = planning.options;
    const { kill, force } = destruction;
    const store = await openStore(env, warn);
    const controller = store.controller(name);
    const [notes, refusals]: [string[], string[]] = [[], []];
    const { api, live } = await reach(planning, controller, destruction, notes);
    const hostedUuids = new Set(live?.hosted.map(({ uuid }) => uuid));
    const facts: ControllerFacts = {
      hosted: hostedUuids,
      cached: new Set(controller.models.map(({ uuid }) => uuid)),
      migrated: new Set(),
    };
    const owner = jujuController(controller.uuid, facts);

    const ownSpec = async () => (live?.ownModelUuid ? orJujuError(live.api.cloudSpec(live.ownModelUuid)) : undefined);
    const home = await planning.site(await controllerCloud(planning, store, controller, ownSpec), owner);
    const none: HostedSites = { sites: [], unreached: [], exposed: [], elsewhere: [] };
    const others = live ? await hostedSites(planning, live.api, live.hosted, home.cloud, owner) : none;
    const sites = [home, ...others.sites];
    const unchecked = [...others.unreached];
    const project = `project ${home.cloud.session.project.name}`;

    const traced = sites.flatMap(({ plan }) => [...plan.entries.values()].map(({ part }) => part));
    const asked = [...new Set([...hostedUuids, ...traced])].filter((uuid) => uuid !== controller.uuid);
    const statuses = live && (await orJujuError(statusesOf(live.api, asked, facts)));
    const statusOf = (uuid: string): ModelStatus | undefined => {
      const status = statuses instanceof Map ? statuses.get(uuid) : undefined;
      return status instanceof JujuError ? undefined : status;
    };
    if (!force && others.unreached.length > 0) facts.neededFor = 'a model whose cloud we could not reach';
    for (const site of sites) site.replan();

    const showsController = [...home.plan.entries.values()].some(
      ({ resource }) => resource.metadata['juju-is-controller'],
    );
    if (live && chosenCloud !== undefined && !showsController) {
      refusals.push(
        `Controller ${name} is running, but ${project} shows none of its servers. Give --os-cloud for its own project.`,
      );
    }
    // A dying controller has dropped models at an earlier run's request, and with them the word on where they were.
    const mayBeDying =
      statuses instanceof JujuError || ['dying', 'dead'].includes(statusOf(live?.ownModelUuid ?? '')?.life ?? '');
    const dropped = controller.models.filter((model) => !hostedUuids.has(model.uuid) && !isOwnModel(controller, model));
    for (const model of !live ? controller.models : mayBeDying ? dropped : []) {
      // The stored credential may since have been pointed at another project.
      const surelyHere = chosenCloud === undefined && isOwnModel(controller, model) && home.plan.entries.size > 0;
      if (surelyHere || sites.some((site) => hasTrace(site, model.uuid))) continue;
      unchecked.push(
        uncheckedModel(model.name, `it has no trace in ${project}; it may be empty, gone, or in another project`),
      );
    }
    const unseen = settings.choices.allowed ? others.unreached : [];
    const isHandedOver = (uuid: string): boolean => hostedUuids.has(uuid) && !facts.migrated.has(uuid);
    const onOpenStack = live?.hosted.filter((model) => !others.elsewhere.includes(model)) ?? [];
    const objections = (): string[] => [
      ...wouldTake(sites, isHandedOver),
      ...wouldMistake(sites, [...hostedUuids].filter(isHandedOver)),
      ...onOpenStack.flatMap((model) =>
        isHandedOver(model.uuid) ? wouldTakeUnseen(sites, model.name, statusOf(model.uuid)) : [],
      ),
      ...others.exposed.map(({ reason }) => `what we cannot see (${reason})`),
      ...unseen.map(({ reason }) => `what we cannot compare with --plan (${reason})`),
    ];
    if (!kill) {
      const hostedStatuses = statuses instanceof Map ? [...hostedUuids].map((uuid) => statuses.get(uuid)!) : [];
      refusals.push(...(await politeRefusals(api, live, hostedStatuses, sites, destruction)));
      if (sites.every(({ plan }) => plan.refusals.length === 0)) refusals.push(...refusalOver(objections()));
    }
    // The plan's word that Juju is left out holds, unless it rests on a listing that may yet succeed.
    const announced = kill && !sites.some(isBlind) ? objections() : [];
    if (live) {
      const models = live.hosted.map((model) => model.name).join(', ') || 'none';
      const [objection] = kill ? objections() : [];
      notes.push(
        objection
          ? `Controller ${name} will not be asked${announced.length > 0 ? ', since' : ' for as long as'} it would delete ${objection}.`
          : `Controller ${name} is asked to destroy its hosted models first (${models}). We then remove what it leaves.`,
      );
    }
    for (const model of others.elsewhere)
      notes.push(`Model ${model.name} is not on OpenStack: we have only the controller's word for it.`);

    const late: HostedModel[] = [];
    async function noticeLateModels({ api, hosted }: Live): Promise<void> {
      for (const model of await api.allModels()) {
        if (isOwnModel(controller, model) || hostedUuids.has(model.uuid)) continue;
        hostedUuids.add(model.uuid);
        hosted.push(model);
        late.push(model);
        unchecked.push(uncheckedModel(model.name, 'it was added after the plan, so its cloud is unknown'));
        if (!force) facts.neededFor = 'a model that was added after the plan';
      }
    }

    const { storage } = settings.choices;
    const liaison =
      live &&
      new JujuLiaison({
        controllerName: name,
        sites,
        manner: kill ? 'kill' : force ? 'forced' : 'cooperative',
        patienceMs: destruction.timeoutMs ?? settings.patienceMs,
        notes,
        async objections() {
          await noticeLateModels(live);
          return [
            ...new Set([...announced, ...objections()]),
            ...late.map((model) => `model ${model.name}, which was added after the plan`),
          ];
        },
        request: () =>
          live.api.destroyController(
            kill
              ? { destroyModels: true, storage }
              : { ...destruction, destroyModels: destruction.destroyAllModels, storage },
          ),
        async poll() {
          await noticeLateModels(live);
          // If the plan got no statuses, it has yet to hear which of the other models have migrated.
          const unheard = statuses instanceof JujuError ? asked : [];
          const now = await statusesOf(live.api, [...new Set([...hostedUuids, ...unheard])], facts);
          return live.hosted.flatMap((model) =>
            facts.migrated.has(model.uuid) ? [] : countdown(model.name, now.get(model.uuid)!),
          );
        },
      });

    const abandoned = (): HostedModel[] => (liaison?.finished ? [] : others.elsewhere);
    async function othersAreDone(): Promise<boolean> {
      const outlooks = await Promise.all(others.sites.map((site) => site.round({ phase: 'verify' })));
      return abandoned().length === 0 && outlooks.every(({ proven }) => proven);
    }

    const resume = ['kill-controller', controller.uuid, ...(storage ? [] : ['--release-storage'])];
    const hadTrace = controller.models.filter(
      (model) => !isOwnModel(controller, model) && sites.some((site) => hasTrace(site, model.uuid)),
    );
    return {
      target: { type: 'controller', id: controller.uuid, name },
      sites,
      liaison,
      forgets: true,
      refusals,
      notes,
      unchecked,
      resume: sites.map((site) => planning.resume(site, resume)),
      keepRunning: !force && others.sites.length + others.unreached.length + others.elsewhere.length > 0,

      async afterParts() {
        for (const model of abandoned())
          unchecked.push(uncheckedModel(model.name, 'it is not on OpenStack, and the controller has not finished it'));
        if (force || (await othersAreDone())) return;
        facts.neededFor ??= UNFINISHED_ELSEWHERE;
        home.replan();
      },

      async reconsider() {
        if (facts.neededFor !== UNFINISHED_ELSEWHERE || !(await othersAreDone())) return false;
        delete facts.neededFor;
        home.replan();
        return true;
      },

      async finish(report) {
        if (mayForget(report, force)) return store.forgetController(controller.uuid);
        // A model that is verified gone would otherwise count as "no trace" in the next run.
        const verified = report.outcome === 'stuck' && sites.every((site) => site.hasProof());
        const gone = hadTrace.filter(({ uuid }) => verified && sites.every((site) => !hasTrace(site, uuid)));
        if (gone.length > 0 && (!live || liaison?.finished))
          await store.forgetModels(
            name,
            gone.map(({ uuid }) => uuid),
          );
      },
    };
  };
