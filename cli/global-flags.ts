import type { Format } from './flags.js';

const WITH_VALUE = /^(--os-(cloud|region-name|project-name|project-id)|--format|-f)$/;
const JOINED = /^(--os-(cloud|region-name|project-name|project-id)=|--format=|-f.|--debug$|--verbose$|-v$)/;
/** Juju's own, which stay where they are. */
const JUJUS_WITH_VALUE = ['--logging-config', '--log-file'];

/** As with `openstack`, the flags that choose a cloud may come before the command. This moves them after it. */
export function withGlobalFlagsLast(args: readonly string[], commands: readonly string[]): string[] {
  const rest = [...args];
  const [moved, stay]: [string[], string[]] = [[], []];
  while (rest[0]?.startsWith('-') && rest[0] !== '--') {
    const word = rest[0];
    const words = rest.splice(0, WITH_VALUE.test(word) || JUJUS_WITH_VALUE.includes(word) ? 2 : 1);
    (WITH_VALUE.test(word) || JOINED.test(word) ? moved : stay).push(...words);
  }
  const verb = rest.shift() ?? '';
  return commands.includes(verb) ? [...stay, verb, ...moved, ...rest] : [...args];
}

/** The format that a line asks for, even if the rest of it cannot be read. */
export function formatIn(args: readonly string[]): Format {
  const flags = args.slice(0, args.includes('--') ? args.indexOf('--') : undefined);
  const given = flags.flatMap((word, at) =>
    word === '--format' || word === '-f' ? flags[at + 1] : (/^(?:--format=|-f)(.+)$/.exec(word)?.[1] ?? []),
  );
  const last = given.at(-1);
  return last === 'json' || last === 'yaml' ? last : 'text';
}
