import type { Planning } from '../engine/planning.js';
import { UserError } from '../errors.js';
import { Kubectl, KubeError, type KubeChoice } from './kubectl.js';

/** Plans with a connection to a cluster, which lasts until the run ends. */
export async function withKubectl<Plan>(
  planning: Planning,
  { kubeconfig, context }: Pick<KubeChoice, 'kubeconfig' | 'context'>,
  plan: (kubectl: Kubectl) => Promise<Plan>,
): Promise<Plan> {
  const { env, debug, signal } = planning.options;
  const kubectl = await Kubectl.connect({ kubeconfig, context, env, debug });
  planning.kubernetes = { ...kubectl.place, kubeconfig };
  planning.onClose(() => kubectl.close());
  signal?.addEventListener('abort', () => kubectl.close());
  try {
    return await plan(kubectl);
  } catch (error) {
    if (!(error instanceof KubeError)) throw error;
    const { place } = kubectl;
    throw new UserError(
      `Cannot read the cluster of context ${place.context} at ${place.server}, so nothing was changed: ${error.message}`,
    );
  }
}
