import { UserError } from '../../errors.js';
import { asMapping, isMapping, type Mapping, type Value } from '../../files/values.js';

const MAX_FILLED = 65_536;

export function mergeDeep(base: Mapping, over: Mapping): Mapping {
  const merged = new Map(base);
  for (const [key, value] of over) {
    const old = merged.get(key);
    merged.set(key, isMapping(old) && isMapping(value) ? mergeDeep(old, value) : value);
  }
  return merged;
}

const synonyms = new Map([
  ['tenant_id', 'project_id'],
  ['tenant_name', 'project_name'],
  ['auth_plugin', 'auth_type'],
  ['auth_token', 'token'],
  ['user_name', 'username'],
]);

export function canonicalKey(spelling: string): string {
  const key = spelling.replaceAll('-', '_');
  return synonyms.get(key) ?? key.replace(/endpoint_type$/, 'interface');
}

/** One cloud's keys, flat and in their canonical spelling, with the words that name the cloud in a refusal. */
export class Settings {
  constructor(
    readonly label: string,
    readonly values: Mapping = new Map(),
  ) {}

  with(over: Iterable<[string, Value]>): Settings {
    return new Settings(this.label, new Map([...this.values, ...over]));
  }

  refusal(cause: string): UserError {
    return new UserError(`${this.label}: ${cause}`);
  }

  missing(key: string): never {
    throw this.refusal(`${key} is missing. Set it under auth in clouds.yaml, or set OS_${key.toUpperCase()}.`);
  }

  text(key: string): string | undefined {
    const value = this.values.get(key);
    if (value === undefined || value === null || value === '') return undefined;
    if (typeof value === 'string') return value;
    throw this.refusal(`${key} must be text, not a list or a mapping. Put it in quotes.`);
  }

  /** A YAML list, or text with commas. */
  list(key: string): string[] | undefined {
    const value = this.values.get(key);
    const items = Array.isArray(value) ? value : this.text(key)?.split(',');
    if (!items?.length) return undefined;
    if (!items.every((item) => typeof item === 'string')) throw this.refusal(`${key} must be a list of names.`);
    return items.map((item) => item.trim());
  }

  /** Zero means "not set", as it does to the `openstack` command. */
  number(key: string): number | undefined {
    const number = Number(this.text(key) ?? 0);
    if (!Number.isFinite(number) || number < 0) throw this.refusal(`${key} must be a positive number.`);
    return number || undefined;
  }

  /** Text with its `{region_name}` and the like filled in. Secrets are never filled in, since URLs are shown. */
  template(key: string): string | undefined {
    let filled = 0;
    return this.text(key)?.replace(/\{(\w+)\}/g, (_, name: string) => {
      const value = /password|secret|token|passcode/.test(name) ? undefined : this.text(name);
      if (value === undefined) throw this.refusal(`${key} refers to {${name}}, which has no usable value.`);
      filled += value.length;
      if (filled > MAX_FILLED) throw this.refusal(`${key} expands by more than ${MAX_FILLED} characters.`);
      return value;
    });
  }
}

/** Lifts `auth` to the top level. One key in two places or spellings must agree, as tools differ on which wins. */
export function flatten(label: string, entry: Mapping): Settings {
  const settings = new Settings(label);
  const spellings = new Map<string, string>();
  const add = (prefix: string, section: Mapping): void => {
    for (const [spelling, value] of section) {
      if (spelling === 'auth' || value === null || value === '') continue;
      const key = canonicalKey(spelling);
      const earlier = settings.values.get(key);
      if (key.endsWith('interface') && earlier !== undefined) {
        // Old openrc files set both, as `public` and `publicURL`. Either leads to the same cloud.
        if (!spelling.endsWith('interface')) continue;
      } else if (typeof earlier === 'string' && earlier !== value) {
        throw settings.refusal(`${spellings.get(key)} and ${prefix}${spelling} differ. Keep one of them.`);
      }
      settings.values.set(key, value);
      spellings.set(key, prefix + spelling);
    }
  };
  add('', entry);
  add('auth.', asMapping(entry.get('auth'), `${label}: auth`));
  return settings;
}
