import { sleep } from './abort.js';
import { retryAfterOf } from './answers.js';
import { NetworkFault } from './network-fault.js';

const MAX_RETRIES = 3;
const FIRST_BACKOFF_MS = 250;
/** Without patience, a longer wait belongs to the chart, where it can be seen. */
export const LONGEST_WAIT_MS = 10_000;

/** The reason for a write no longer holds, so it was not sent. */
export class Withdrawn extends Error {
  override name = 'Withdrawn';
}

export interface Outcome {
  response: Response;
  /** The cloud turned the request away unread. To `wait` uses up no retry. */
  refused?: 'wait' | 'retry' | 'give-up';
}

/** The way of one request through the throttle. Each attempt waits for its turn. */
export type Route = (attempt: () => Promise<Response>) => Promise<Outcome>;

export const isRepeatable = (method: string): boolean => ['GET', 'HEAD', 'PUT', 'DELETE'].includes(method);

const backoff = (retries: number): number => FIRST_BACKOFF_MS * 2 ** retries * (0.5 + Math.random() / 2);

/** How long to wait before asking again, or undefined if this answer is final. After a refusal the throttle waits. */
function waitAfter({ response, refused }: Outcome, repeatable: boolean, retries: number): number | undefined {
  if (refused) return refused === 'give-up' ? undefined : 0;
  const asked = retryAfterOf(response) ?? 0;
  const mayPass = repeatable && [500, 502, 504].includes(response.status) && asked <= LONGEST_WAIT_MS;
  return mayPass ? asked + backoff(retries) : undefined;
}

/** A request that is not repeatable is sent again only when the cloud cannot have acted on it. */
export async function withRetries(
  attempt: () => Promise<Outcome>,
  repeatable: boolean,
  signal: AbortSignal,
): Promise<Response> {
  let previous: Promise<Outcome> | undefined;
  for (let retries = 0; ; retries++) {
    const current = attempt();
    let wait: number | undefined = backoff(retries);
    try {
      const outcome = await current;
      if (outcome.refused === 'wait') retries--;
      wait = waitAfter(outcome, repeatable, retries);
    } catch (error) {
      if (error instanceof Withdrawn && previous) return (await previous).response;
      const delivery = error instanceof NetworkFault ? error.delivery : 'hopeless';
      if (delivery === 'hopeless' || (delivery === 'unknown' && !repeatable)) throw error;
    }
    if (wait === undefined || retries === MAX_RETRIES) return (await current).response;
    previous = current;
    if (wait > 0) await sleep(wait, signal);
  }
}
