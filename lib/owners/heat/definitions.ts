// What a stack's template and environment say of one resource.
import type { Member } from './members.js';

export type Definition = Record<string, unknown>;
export type Registry = Record<string, unknown>;

const DELETION_HOOKS = ['pre-delete', 'post-delete'];
/** Aliases may lead to aliases. */
const LONGEST_CHAIN = 10;

const asRecord = (value: unknown): Record<string, unknown> =>
  typeof value === 'object' && value !== null ? (value as Record<string, unknown>) : {};

/** Heat matches names with `*`, `?` and `[…]`, as a shell does. */
function matches(pattern: string, name: string): boolean {
  const part = (word: string): string =>
    word === '*'
      ? '.*'
      : word === '?'
        ? '.'
        : word.length > 1
          ? word.replace(/^\[!/, '[^').replaceAll('\\', '\\\\')
          : word.replace(/\W/, '\\$&');
  try {
    return new RegExp(`^${pattern.replace(/\[!?[^\]]+\]|./gs, part)}$`, 's').test(name);
  } catch {
    // A range that is written backwards. To take it as a match only makes us more careful.
    return true;
  }
}

const settingsFor = (name: string, registry: Registry): Record<string, unknown>[] =>
  Object.entries(asRecord(registry.resources)).flatMap(([pattern, settings]) =>
    matches(pattern, name) ? [asRecord(settings)] : [],
  );

export const hasSettingsByName = (registry: Registry): boolean => Object.keys(asRecord(registry.resources)).length > 0;

export const hooksOf = (name: string, registry: Registry): string[] =>
  DELETION_HOOKS.filter((hook) => settingsFor(name, registry).some(({ hooks }) => [hooks].flat().includes(hook)));

/** The type that Heat really makes, after the environment's aliases. Nothing if several fit. */
export function resolvedType(written: string, name: string, registry: Registry): string | undefined {
  // Only hooks take a pattern for the resource's name.
  const aliases = [asRecord(asRecord(registry.resources)[name]), registry].flatMap((one) => Object.entries(one));
  let type = written;
  for (let links = 0; links < LONGEST_CHAIN; links++) {
    const [alias, rival] = aliases.filter(([from]) =>
      from.endsWith('*') ? type.startsWith(from.slice(0, -1)) : from === type,
    );
    if (rival) return undefined;
    const [from, to] = alias ?? [];
    if (typeof to !== 'string') break;
    type = to.replace(/\*$/, () => type.slice(from!.length - 1));
  }
  return type;
}

export async function policyOf(
  definition: Definition | undefined,
  parameters: () => Promise<Record<string, unknown>>,
): Promise<Member['policy']> {
  if (!definition) return 'unknown';
  if (definition.external_id) return 'retain';
  let policy = definition.deletion_policy ?? definition.DeletionPolicy ?? 'delete';
  const parameter = asRecord(policy).get_param;
  if (typeof parameter === 'string') policy = (await parameters())[parameter] ?? '';
  const word = typeof policy === 'string' ? policy.toLowerCase() : '';
  return word === 'delete' || word === 'snapshot' || word === 'retain' ? word : 'unknown';
}

export const propertiesOf = (definition: Definition): Record<string, unknown> =>
  asRecord(definition.properties ?? definition.Properties);

export const mapsDisks = (definition: Definition): boolean =>
  Object.keys(propertiesOf(definition)).some((key) => key.startsWith('block_device_mapping'));
