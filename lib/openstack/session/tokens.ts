import { CloudError } from '../cloud-error.js';
import { sleep } from './abort.js';
import { oneLine } from './answers.js';
import { LoginRefused, type Login } from './login.js';

const RENEW_AHEAD_MS = 120_000;
const SAFE_MARGIN_MS = 30_000;
/** The least time between logins when Keystone is failing, or when a service refuses even a new token. */
const PAUSE_MS = 5_000;

const isFinal = (error: CloudError): boolean =>
  error instanceof LoginRefused ||
  ([400, 401, 403, 404].includes(error.details.status ?? 0) && !error.details.retryAfterMs);

/** Keeps a token fresh, with one login at a time however many requests need it. */
export class Tokens {
  #token = '';
  #renewAt = 0;
  #expiresAt = 0;
  #replacedAt = -Infinity;
  #renewal: Promise<void> | undefined;
  #failure: { error: CloudError; until: number } | undefined;

  constructor(
    private readonly first: Login,
    private readonly logIn: () => Promise<Login>,
  ) {
    this.#adopt(first);
  }

  async current(): Promise<string> {
    if (Date.now() < this.#renewAt) return this.#token;
    // While the token in hand works, a slow or failing Keystone holds nothing up.
    const renewal = this.#renew().catch((error: unknown) => {
      if (Date.now() >= this.#expiresAt) throw error;
    });
    if (this.#expiresAt - Date.now() > SAFE_MARGIN_MS) renewal.catch(() => {});
    else await renewal;
    return this.#token;
  }

  /**
   * A token to try in place of one that met a 401, or undefined if that one is itself new.
   *
   * @param hasWorked The same service has taken it before, so it may have lapsed, however new it is.
   */
  async replace(refused: string, hasWorked: boolean, signal: AbortSignal): Promise<string | undefined> {
    const pauseMs = this.#replacedAt + PAUSE_MS - Date.now();
    if (refused === this.#token && pauseMs > 0) {
      if (!hasWorked) return undefined;
      await sleep(pauseMs, signal);
    }
    if (refused !== this.#token) return this.#token;
    await this.#renew();
    this.#replacedAt = Date.now();
    return this.#token;
  }

  #adopt({ token, lifetimeMs }: Login): void {
    this.#token = token;
    this.#expiresAt = Date.now() + lifetimeMs;
    // A short-lived token is used for half its life, or every request would log in.
    this.#renewAt = Date.now() + Math.max(lifetimeMs - RENEW_AHEAD_MS, lifetimeMs / 2, 1000);
  }

  #renew(): Promise<void> {
    if (this.#failure && Date.now() < this.#failure.until) return Promise.reject(this.#failure.error);
    return (this.#renewal ??= this.#logInAgain().finally(() => (this.#renewal = undefined)));
  }

  async #logInAgain(): Promise<void> {
    try {
      const login = await this.logIn();
      const [was, now] = [this.first.project.id, login.project.id];
      if (now !== was) throw new LoginRefused(oneLine(`the new token is for project ${now}, not ${was}`));
      this.#adopt(login);
    } catch (cause) {
      if (!(cause instanceof CloudError)) throw cause;
      // Keystone's status stays in the words: a 404 from it must not read as "the resource is gone".
      const reason = cause.details.status === undefined ? cause.message : cause.describe();
      const error = new CloudError(`the token could not be renewed: ${reason}`, { service: 'identity' });
      // A refused password is never sent again, since Keystone may lock the account.
      const pause = isFinal(cause) ? Infinity : Math.max(PAUSE_MS, cause.details.retryAfterMs ?? 0);
      this.#failure = { error, until: Date.now() + pause };
      throw error;
    }
  }
}
