import type { InferOutput } from 'valibot';
import { asRefusal, JujuError, malformed } from './errors.js';
import { Models, pairUp, Statuses } from './replies.js';
import type { Session } from './session.js';
import type { HostedModel, ModelStatus } from './types.js';
import { fullName, modelEntities, modelTag, userTag } from './wire.js';

type WireStatus = Exclude<InferOutput<typeof Statuses>['models'][number], { error: JujuError }>;

const hostedModels = (reply: InferOutput<typeof Models>): HostedModel[] =>
  reply['user-models'].map(({ model }) => ({ name: fullName(model), uuid: model.uuid, type: model.type }));

export const listModels = async (session: Session, user: string): Promise<HostedModel[]> =>
  hostedModels(await session.call('ModelManager', 'ListModels', Models, { tag: userTag(user) }));

export const allModels = async (session: Session): Promise<HostedModel[]> =>
  hostedModels(await session.call('Controller', 'AllModels', Models));

/** Each model's status as Juju words it, or the reason why there is none. */
export async function wireStatuses(
  session: Session,
  user: string,
  uuids: string[],
): Promise<Map<string, WireStatus | JujuError>> {
  const answers = new Map(uuids.length > 0 ? await ask(session, uuids) : []);
  const missing = [...answers].filter(([, answer]) => answer instanceof JujuError && answer.meaning === 'not-found');
  if (missing.length === 0) return answers;

  // Juju gives the same code when one of the model's machines vanishes while it is gathering the status.
  const listed = await (session.superuser ? allModels(session) : listModels(session, user)).catch(asRefusal);
  for (const [uuid, { message, code }] of missing as [string, JujuError][]) {
    if (listed instanceof JujuError) {
      const doubt = `Could not confirm that model ${uuid} has gone: ${listed.message}`;
      answers.set(uuid, new JujuError(doubt, listed.code, 'try-again'));
    } else if (listed.some((model) => model.uuid === uuid)) {
      answers.set(
        uuid,
        new JujuError(`Model ${uuid} is still there, but its status said: ${message}`, code, 'try-again'),
      );
    }
  }
  return answers;
}

/** Through ModelManager, since the Controller facade's twin cannot tell a migrated model from a missing one. */
async function ask(session: Session, uuids: string[]): Promise<[string, WireStatus | JujuError][]> {
  try {
    const { models } = await session.call('ModelManager', 'ModelStatus', Statuses, modelEntities(uuids));
    return pairUp('ModelStatus', uuids, models).map(([uuid, status]) => {
      if (status.error) return [uuid, status.error];
      return [
        uuid,
        status['model-tag'] === modelTag(uuid) ? status : malformed('ModelStatus', 'it is for another model'),
      ];
    });
  } catch (error) {
    const refusal = asRefusal(error);
    if (uuids.length === 1) return uuids.map((uuid) => [uuid, refusal]);
    // One bad model can fail the whole call, and its error says nothing about the others.
    return (await Promise.all(uuids.map((uuid) => ask(session, [uuid])))).flat();
  }
}

export const summarise = (status: WireStatus): ModelStatus => ({
  life: status.life,
  machines: status['hosted-machine-count'],
  applications: status['application-count'],
  volumes: status.volumes.length,
  detachableStorage: [...status.volumes, ...status.filesystems].filter(({ detachable }) => detachable).length,
  instanceIds: status.machines.flatMap((machine) => machine['instance-id'] || []),
});
