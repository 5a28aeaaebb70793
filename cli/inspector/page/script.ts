import { readFile } from 'node:fs/promises';

const IMPORT = /^import .* from '(.+)';\r?\n/gm;

/**
 * The browser's modules as `tsc` compiled them, joined into one, each after those that it imports.
 * They share a scope, so their top-level names must differ and no import may be renamed.
 */
export async function pageScript(): Promise<string> {
  const seen = new Set<string>();
  const parts: string[] = [];
  async function add(url: URL): Promise<void> {
    if (seen.has(url.href)) return;
    seen.add(url.href);
    const code = await readFile(url, 'utf8');
    for (const [, path] of code.matchAll(IMPORT)) await add(new URL(path!, url));
    parts.push(code.replace(IMPORT, '').replace(/^export (\{\};)?/gm, ''));
  }
  await add(new URL('./browser/main.js', import.meta.url));
  // A browser drops carriage returns before it checks the hash.
  return parts.join('').replaceAll('\r', '');
}
