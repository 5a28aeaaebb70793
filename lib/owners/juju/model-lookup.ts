import { UserError } from '../../errors.js';
import { JujuError, type ControllerApi, type HostedModel } from './api/index.js';
import { cloudFromSpec, matchModel, openStore, type JujuStore, type ModelAddress } from './store/index.js';
import type { Cloud } from '../../openstack/cloud.js';
import { loadCloudConfig, type CloudConfig } from '../../openstack/config/index.js';
import { isUuid } from '../../uuid.js';
import { contact, goOnAlone, orJujuError, uuidForm, withoutHost, withTrustOf } from './contact.js';
import { offerMatches } from './matches.js';
import type { Planning } from '../../engine/planning.js';

/** A model that was given by name, and all that its controller says of it. */
export type FoundModel = Awaited<ReturnType<typeof findModel>>;

class NotOnOpenStack extends UserError {
  constructor(name: string, type: string) {
    super(`Model ${name} is not on OpenStack (it is ${type}), so unmoor cannot check it. Use juju for it.`);
  }
}

async function identify(address: ModelAddress, api: ControllerApi | undefined): Promise<HostedModel> {
  const { controller, name, cached } = address;
  const listed = api && (await orJujuError(api.visibleModels()));
  const current = Array.isArray(listed) ? matchModel(address, listed) : undefined;
  if (current && cached && current.uuid !== cached.uuid) {
    throw new UserError(
      `Juju's client files know ${name} as ${cached.uuid}, but controller ${controller.name} knows it as ${current.uuid}. ` +
        `Run juju models to refresh them, or give ${controller.name}:UUID.`,
    );
  }
  const model = current ?? cached ?? (isUuid(name) ? { name, uuid: name, type: 'iaas' } : undefined);
  if (model) return model;
  const where = Array.isArray(listed) ? '' : " in Juju's client files, and the controller cannot be asked";
  throw new UserError(
    `Controller ${controller.name} has no model ${name}${where}. For a model that no longer exists, give its UUID.`,
  );
}

/** The cloud that the controller itself uses for the model, if it will say. */
async function cloudByController(planning: Planning, store: JujuStore, api: ControllerApi, name: string, uuid: string) {
  const specs = api.superuser ? await orJujuError(api.cloudSpecs()) : undefined;
  const hosted = specs instanceof Map ? specs.get(uuid) : undefined;
  const spec = hosted && !(hosted instanceof JujuError) ? hosted : await orJujuError(api.cloudSpec(uuid));
  if (!(spec instanceof JujuError)) {
    if (spec.type !== 'openstack') throw new NotOnOpenStack(name, `on ${spec.type}`);
    return { config: await cloudFromSpec(spec, planning.options.env), isConfirmed: true };
  }
  // Only a superuser is given credentials. Anyone else may have some of that name, perhaps for another project.
  const info = await orJujuError(api.modelCloud(uuid));
  if (info instanceof JujuError) return undefined;
  if (info.providerType && info.providerType !== 'openstack') throw new NotOnOpenStack(name, `on ${info.providerType}`);
  const config = info.credential && (await store.cloudNamed(info.cloud, info.region, info.credential));
  return config ? { config, isConfirmed: false } : undefined;
}

/**
 * Whether the controller's credentials are for the place that we are logged in to. They are not tried, since
 * --os-cloud is the way round credentials that do not work. A name alone may be another Keystone's or domain's.
 */
function comparePlaces(
  { auth, region }: CloudConfig,
  { session }: Cloud,
  user: CloudConfig,
): 'same' | 'other' | 'unknown' {
  const { id, name, domain } = auth.project ?? {};
  if (region && session.region && region !== session.region) return 'other';
  if (id) return id === session.project.id ? 'same' : 'other';
  if (name?.toLowerCase() !== session.project.name.toLowerCase()) return 'other';
  const domainOf = (one: typeof domain): string => (one?.name ?? one?.id ?? 'default').toLowerCase();
  const sameKeystone = new URL(auth.url).origin === new URL(session.authUrl).origin;
  return sameKeystone && domainOf(domain) === domainOf(user.auth.project?.domain) ? 'same' : 'unknown';
}

const placeOf = ({ auth: { project }, region }: CloudConfig): string =>
  `project ${project?.name ?? project?.id}${region ? `, region ${region}` : ''}`;

/**
 * Resolves `[controller:][owner/]model` as Juju does, asks the controller about it, and logs in to its cloud.
 *
 * @param wordsFor The same command for a model's UUID, if it can do without the controller.
 */
export async function findModel(
  planning: Planning,
  argument: string | undefined,
  force: boolean | undefined,
  wordsFor: ((uuid: string) => string[]) | undefined,
) {
  const { env, warn, cloud: chosenCloud, region } = planning.options;
  const store = await openStore(env, warn);
  const forced = wordsFor && ((uuid: string) => [...wordsFor(uuid), ...(force ? ['--force'] : [])]);
  if (store.controllers.length === 0 && argument && forced) await offerMatches(planning, store, argument, forced);
  const address = store.model(argument);
  const { controller } = address;
  const byUuid = (uuid: string) => forced && uuidForm(planning, forced(uuid));
  if (address.cached?.type === 'caas') throw new NotOnOpenStack(address.cached.name, 'a Kubernetes model');

  const notes: string[] = [];
  const contacted = await contact(planning, controller, { mayAsk: true, isChosen: true });
  const supposed = address.cached?.uuid ?? (isUuid(address.name) ? address.name : 'UUID');
  if (contacted instanceof Error) notes.push(goOnAlone(controller, contacted, force, byUuid(supposed)));
  const api = contacted instanceof Error ? undefined : contacted;
  const { uuid, type, name: shortName } = await identify(address, api);
  const name = `${controller.name}:${shortName}`;
  if (type === 'caas') throw new NotOnOpenStack(name, 'a Kubernetes model');

  const statuses = api && (await orJujuError(api.modelStatus([uuid])));
  const status = statuses instanceof Map ? statuses.get(uuid) : statuses;
  const error = status instanceof JujuError ? status : undefined;
  if (error?.meaning === 'migrated') {
    throw new UserError(
      `Model ${name} has been migrated to another controller, so nothing was touched: ${error.message}`,
    );
  }
  const disowned = error?.meaning === 'not-found';
  const dropped = `Controller ${controller.name} no longer has this model.`;
  if (disowned && controller.isJaas) throw withoutHost(dropped, byUuid(uuid));
  if (disowned) notes.push(`${dropped} Only its leftovers can be removed.`);
  else if (error) notes.push(goOnAlone(controller, error, force, byUuid(uuid)));
  const host = api && (await orJujuError(api.hostOf(uuid)));
  if (host instanceof JujuError) throw withoutHost(`Model ${name} refuses the login: ${host.message}.`, byUuid(uuid));
  const live =
    api && host && status && !(status instanceof JujuError) ? { api, status, version: host.version } : undefined;
  const blocks = api && !disowned ? await orJujuError(api.modelBlocks(uuid)) : [];

  // With --os-cloud, the controller is still asked, so that a model on another kind of cloud is refused.
  const told = live && (await cloudByController(planning, store, live.api, name, uuid).catch(unlessChosen));
  const own = told?.config;
  function unlessChosen(thrown: unknown): undefined {
    if (chosenCloud === undefined || thrown instanceof NotOnOpenStack) throw thrown;
    return undefined;
  }
  const ownConfig = async () => (live && own ? withTrustOf(live.api, uuid, own) : store.cloudOf(controller));
  const config = chosenCloud === undefined ? await ownConfig() : undefined;
  if (chosenCloud === undefined && !config) {
    throw new UserError(
      `Neither the controller nor Juju's client files give credentials for the cloud of ${name}. Give --os-cloud.`,
    );
  }
  if (config && own && region !== undefined && region !== own.region) {
    throw new UserError(`Model ${name} is in region ${own.region}, not ${region}.`);
  }
  const cloud = await (config ? planning.logIn({ ...config, region: region ?? config.region }) : planning.userCloud());
  const place =
    told?.isConfirmed && (config ? 'same' : comparePlaces(told.config, cloud, await loadCloudConfig(planning.options)));
  return {
    store,
    controller,
    /** As a person would type it. */
    name,
    uuid,
    /** The controller that its marks must name. */
    hostUuid: host?.uuid ?? controller.uuid,
    /** Present while the controller answers and still has the model. */
    live,
    /** The controller has answered that it has no such model. */
    disowned,
    /** Empty if the controller will not list them. It then refuses the request itself. */
    blocks: blocks instanceof JujuError ? [] : blocks,
    isControllerModel: uuid === controller.controllerModelUuid,
    cloud,
    /** Nothing has confirmed that it is here. Once the controller has let go of it, only the user can say. */
    placeIsGuess: disowned ? chosenCloud === undefined : place !== 'same',
    /** Where the controller has the model, if --os-cloud is for another place. */
    elsewhere: own && place === 'other' ? placeOf(own) : undefined,
    notes,
  };
}
