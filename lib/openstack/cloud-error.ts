import { unless, UserError } from '../errors.js';

export interface CloudErrorDetails {
  service: string;
  /** Absent when no usable answer came: no connection, a timeout, a cut-off or malformed body. */
  status?: number;
  /** The service's own name for the fault, such as `SecurityGroupInUse`. */
  type?: string;
  requestId?: string;
  retryAfterMs?: number;
  /** The path of a redirect that was not followed. */
  redirectPath?: string;
}

/** A request that failed, in the cloud's own words. It never holds a token or a password. */
export class CloudError extends Error {
  override name = 'CloudError';

  constructor(
    message: string,
    readonly details: CloudErrorDetails,
  ) {
    super(message);
  }

  /** Whether the same request may succeed later with nothing else changed. A 401 has met a fresh token already. */
  get transient(): boolean {
    const { status, retryAfterMs } = this.details;
    return status === undefined || status >= 500 || [408, 429].includes(status) || retryAfterMs !== undefined;
  }

  describe(): string {
    const { service, status, type, requestId } = this.details;
    const answer = status === undefined ? service : [service, 'answered', status, type].filter(Boolean).join(' ');
    return `${answer}: ${this.message}${requestId ? ` (${requestId})` : ''}`;
  }
}

/** A request that we do not send, and never will. */
export class FinalError extends CloudError {
  override get transient(): boolean {
    return false;
  }
}

/** The answer, or nothing if the request fails. */
export const unlessFailed = <T>(request: Promise<T>): Promise<T | undefined> =>
  unless((error) => error instanceof CloudError, request);

/** For a request that a command cannot do without: its failure is told to the user, after `lead`. */
export const orUserError = <T>(lead: string, request: Promise<T>): Promise<T> =>
  request.catch((error: unknown) => {
    throw error instanceof CloudError ? new UserError(`${lead}: ${error.describe()}`) : error;
  });
