import { basename } from 'node:path';
import { duration, repeatable, text, toggle, wordsOf, type Flag, type Flags, type Values } from './declare/flag.js';
import { DEFAULT_PATIENCE, skippableService, type TeardownOptions } from './library/options.js';

const FORMATS = ['text', 'json', 'yaml'] as const;
export type Format = (typeof FORMATS)[number];

export const CLOUD_OPTIONS = {
  cloud: text('--os-cloud <name>', 'the entry of clouds.yaml (default: $OS_CLOUD, or the OS_* variables)'),
  region: text('--os-region-name <name>', 'the region (default: $OS_REGION_NAME)'),
  projectName: text('--os-project-name <name>', "log in to this project instead of the cloud's own"),
  projectId: text('--os-project-id <id>', 'the same, by id'),
  skipServices: repeatable('--skip-service <type>', 'accept that this service is not checked', skippableService),
};

const RUN_OPTIONS = {
  dryRun: toggle('--dry-run', 'show the plan and change nothing'),
  destroyFloatingIps: toggle(
    '--destroy-floating-ips',
    'delete the floating IPs on its ports, instead of disassociating them',
  ),
  keep: repeatable('--keep <id>', 'do not delete this resource, or what it needs'),
  unlock: toggle('--unlock', 'unlock locked servers, instead of leaving them'),
  plan: text('--plan <file>', 'do only what this saved plan lists; make one with --dry-run -f json'),
  patienceMs: duration('--patience <duration>', 'give up after this long with no progress', DEFAULT_PATIENCE),
  deadlineMs: duration('--deadline <duration>', 'give up after this long, even while there is progress'),
};

/** The flags of every teardown that the library takes too, under these names. */
export const SHARED_OPTIONS = { ...CLOUD_OPTIONS, ...RUN_OPTIONS };

export const format: Flag<Format> = {
  usage: '-f, --format <format>',
  help: 'the form of the report on standard output',
  choices: FORMATS,
  default: { value: 'text' },
  schema: (v) => v.picklist(FORMATS),
};

export const verbose = toggle('-v, --verbose', 'list every resource, holder and command, instead of a summary');

export const INSPECTOR_FLAGS = {
  inspect: toggle('--inspect', 'show the plan and the run in the browser, served on 127.0.0.1'),
  noOpen: toggle('--no-open', "print the inspector's URL, but open no browser"),
};

/** The flags of every command that reads a cloud. */
export const CLOUD_FLAGS = {
  ...CLOUD_OPTIONS,
  format,
  debug: toggle('--debug', 'log each request with its request id'),
};
export type CloudFlags = Values<typeof CLOUD_FLAGS>;

export const TEARDOWN_FLAGS = {
  ...CLOUD_FLAGS,
  yes: toggle('-y, --yes', 'do not ask'),
  noPrompt: toggle('--no-prompt', 'the same as --yes'),
  ...RUN_OPTIONS,
  mustExist: toggle('--must-exist', 'exit 1 if nothing is found'),
  ...INSPECTOR_FLAGS,
  verbose,
  quiet: toggle('-q, --quiet', 'print no progress'),
};
export type TeardownFlags = Values<typeof TEARDOWN_FLAGS> & Partial<Values<typeof STORAGE_FLAGS>>;

/** Two flags for the one option `storage`. */
export const STORAGE_FLAGS = {
  destroyStorage: {
    ...toggle('--destroy-storage', 'delete its data, such as volumes and snapshots'),
    conflicts: 'releaseStorage',
  },
  releaseStorage: toggle('--release-storage', 'keep its data'),
};

export const olderThan = (byDefault?: string) =>
  duration(
    '--older-than <duration>',
    'keep anything newer than this, such as 12h or 7d, and what that needs',
    byDefault,
  );

export const allProjects = toggle('--all-projects', 'as an administrator, look at every project');

export const storageOf = (flags: TeardownFlags): TeardownOptions['storage'] =>
  flags.destroyStorage ? 'destroy' : flags.releaseStorage ? 'release' : undefined;

/** The options that decide what is deleted, as words for the command that finishes an interrupted run. */
export function resumeWords(options: TeardownOptions & { olderThanMs?: number }): string[] {
  const { destroyFloatingIps, unlock, keep, skipServices, plan } = SHARED_OPTIONS;
  const storage = options.storage ? [`--${options.storage}-storage`] : [];
  const age = options.olderThanMs === undefined ? [] : ['--older-than', `${options.olderThanMs / 1000}s`];
  // The path means nothing on another host, and without the plan the command would delete more.
  const file = options.plan && basename(options.plan);
  return [
    ...storage,
    ...age,
    ...wordsOf({ destroyFloatingIps, unlock, keep, skipServices }, options),
    ...wordsOf({ plan }, { plan: file }),
  ];
}

const HEADINGS: [heading: string, names: string[]][] = [
  ['Which cloud:', Object.keys(CLOUD_OPTIONS)],
  ['Asking and waiting:', ['dryRun', 'yes', 'noPrompt', 'plan', 'patienceMs', 'deadlineMs', 'mustExist']],
  ['Output:', ['format', 'verbose', 'quiet', 'debug', ...Object.keys(INSPECTOR_FLAGS)]],
];

/** In the order of `--help`. Whatever is particular to a command comes first. */
export function flagsByHeading(flags: Flags): [heading: string, flags: [name: string, flag: Flag][]][] {
  const headingOf = (name: string): string => HEADINGS.find(([, names]) => names.includes(name))?.[0] ?? 'Options:';
  const all = Object.entries(flags);
  return ['Options:', ...HEADINGS.map(([heading]) => heading)].map((heading) => [
    heading,
    all.filter(([name]) => headingOf(name) === heading),
  ]);
}
