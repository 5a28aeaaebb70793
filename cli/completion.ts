import tab from '@bomb.sh/tab';
import { unless, UserError } from '../lib/errors.js';
import { readCloudFiles } from '../lib/openstack/config/clouds.js';
import { SERVICE_TYPES } from '../lib/openstack/session/service-types.js';
import type { Command } from './declare/command.js';
import type { Flag } from './declare/flag.js';
import { print } from './output/write.js';

/** The library's protocol for "complete a file name", which it never says itself. */
const LEAVE_TO_THE_SHELL = ':0';

export const printScript = (shell: string): void => tab.setup('unmoor', 'unmoor', shell);

async function cloudNames(env: NodeJS.ProcessEnv): Promise<string[]> {
  const reading = readCloudFiles({ env, cwd: process.cwd(), etc: '/etc' });
  const files = await unless((error) => error instanceof UserError, reading);
  // The script passes each through the shell's word expansion.
  return (files ?? []).flatMap(({ clouds }) => [...clouds.keys()]).filter((name) => /^[\w.@:-]+$/.test(name));
}

/** Answers the script of `unmoor completion`. The last of `words` is the one being typed. */
export async function complete(commands: readonly Command[], words: string[], env: NodeJS.ProcessEnv): Promise<void> {
  const [before, typed = ''] = [words.at(-2), words.at(-1)];
  const all = commands.flatMap(({ flags }) => Object.values(flags));
  const takesFile = all.some(({ usage }) => usage === `${before} <file>` || usage === `${before} <directory>`);
  if (takesFile || (before === 'inspect' && !typed.startsWith('-'))) return print([LEAVE_TO_THE_SHELL]);

  const known: Record<string, readonly string[]> = {
    'os-cloud': before === '--os-cloud' ? await cloudNames(env) : [],
    'skip-service': SERVICE_TYPES.filter((type) => !['compute', 'network', 'identity'].includes(type)),
  };
  const offering = (values: readonly string[]) => (offer: (value: string, help: string) => void) =>
    values.forEach((value) => offer(value, ''));
  function declare(command: ReturnType<typeof tab.command>, { usage, help, choices }: Flag): void {
    const [, short, long, value] = /^(?:-(\w), )?--([\w-]+)( <)?/.exec(usage)!;
    if (help && value) command.option(long!, help, offering(choices ?? known[long!] ?? []), short);
    else if (help) command.option(long!, help, short);
  }
  for (const flag of new Set(all)) if (/^(--os-|-f,)/.test(flag.usage)) declare(tab, flag);
  for (const { name, description, argument, flags } of commands) {
    const command = tab.command(name, description);
    for (const flag of Object.values(flags)) declare(command, flag);
    if (argument?.choices) command.argument(argument.usage, offering(argument.choices));
  }
  tab.parse(words);
}
