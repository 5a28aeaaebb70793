import { UserError } from '../errors.js';

/** Scalars stay text, so that a password such as 012345 is not read as a number. */
export type Value = string | null | Value[] | Mapping;
export type Mapping = Map<string, Value>;

export const isMapping = (value: Value | undefined): value is Mapping => value instanceof Map;

/** An absent or empty section is an empty mapping. */
export function asMapping(value: Value | undefined, what: string): Mapping {
  if (isMapping(value)) return value;
  if (value === undefined || value === null) return new Map();
  throw new UserError(`${what} must be a mapping of keys to values. Check its indentation.`);
}
