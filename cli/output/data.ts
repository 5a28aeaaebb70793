import { escapeUnprintable } from '../../lib/text.js';

/** Prints a report for programs. */
export async function printData(data: object, format: 'json' | 'yaml'): Promise<void> {
  // Double quotes keep a name such as `no` or `0123` text under every version of YAML.
  const quoting = { defaultStringType: 'QUOTE_DOUBLE', defaultKeyType: 'PLAIN', doubleQuotedAsJSON: true } as const;
  const text =
    format === 'json'
      ? `${JSON.stringify(data, undefined, 2)}\n`
      : (await import('yaml')).stringify(data, { ...quoting, aliasDuplicateObjects: false });
  process.stdout.write(escapeUnprintable(text));
}
