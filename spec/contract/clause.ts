import type { ExecutionContext } from 'ava';
import type { Answer } from '../../lib/sandbox/tenant.js';
import type { TestTenant } from '../support/tenant.js';

/** Test bodies by title. Each gets a fresh project, and must hold on the sandbox and on the lab. */
export type Clauses = Record<string, (t: ExecutionContext, scene: TestTenant) => Promise<void>>;

export const TASK = 'OS-EXT-STS:task_state';

/** Long enough to watch a deletion under way on a busy lab. */
export const SLOW = { 'lab-delete-seconds': '12' };

/** A refusal as `STATUS TYPE: MESSAGE`, from either form of error body. */
export function refusal({ status, body }: Answer<unknown>): string {
  const [key, error] = Object.entries(body ?? {})[0] ?? [];
  return `${status} ${error?.type ?? key}: ${error?.message}`;
}

export const statusOf = async (answer: Promise<Answer<unknown>>) => (await answer).status;

export const idsOf = (items) => items.map(({ id }) => id).sort();

export async function remove(tenant, kind: string, id: string) {
  await tenant.delete(kind, id);
  await tenant.untilGone(kind, id);
}
