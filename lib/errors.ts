/** A failure that the user can act on. Its message says why and what to do, so it is shown without a stack. */
export class UserError extends Error {
  override name = 'UserError';
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
