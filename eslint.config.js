import { dirname, join, relative, sep } from 'node:path';
import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

/** A folder imports only from the rows below its own. So those in one row, like any two owners, stay apart. */
const LAYERS = [
  ['cli'],
  ['statecharts'],
  ['lib/owners', 'lib/runs'],
  ['lib/kubernetes'],
  ['lib/engine'],
  ['lib/plan'],
  ['lib/kinds'],
  ['lib/openstack'],
  ['lib/files'],
  // The sandbox judges the product, so it shares no code with it.
  ['lib/*.ts', 'lib/sandbox'],
];

/** An owner that is made of others may import them. */
const MADE_OF = {
  'lib/owners/node': ['lib/owners/heat'],
  'lib/owners/magnum': ['lib/owners/heat', 'lib/owners/cluster-api'],
  'lib/owners/why': ['lib/owners/heat'],
  'lib/owners/tagged': ['lib/owners/heat'],
  'lib/owners/project': ['lib/owners/heat', 'lib/owners/juju'],
  'lib/owners/survey': ['lib/owners/heat', 'lib/owners/juju', 'lib/owners/project'],
};

const DEMO = 'cli/commands/demo.ts';
const IO_PACKAGES = /^((node:)?(fs|https?|http2|net|tls|child_process)|openapi-fetch|undici|ws|zx)(\/|$)/;
const IO_MODULES = /^lib\/(files\/|openstack\/(?!cloud-error))/;

const folderOf = (path) => /^lib\/(owners\/[^/]+|[^/]+)(?=\/)|^(?!lib\/)[^/]+/.exec(path)?.[0] ?? 'lib/*.ts';
const rowOf = (folder) => LAYERS.findIndex((row) => row.some((name) => `${folder}/`.startsWith(`${name}/`)));

/** Why a file may not import another. Both paths are from the root. */
function objection(importer, imported) {
  const [from, to] = [folderOf(importer), folderOf(imported)];
  if (from === to || MADE_OF[from]?.includes(to)) return undefined;
  if (to === 'lib/sandbox') return importer === DEMO ? undefined : 'Only the demo and the specs import the sandbox.';
  const unplaced = [from, to].find((folder) => rowOf(folder) < 0);
  if (unplaced) return `${unplaced} is not among the layers in eslint.config.js.`;
  return rowOf(from) < rowOf(to) ? undefined : `${from} may not import ${to}.`;
}

/** Unlike `no-restricted-imports`, this resolves relative paths and sees `import()`. */
const layers = {
  create(context) {
    const importer = relative(import.meta.dirname, context.filename).replaceAll(sep, '/');
    function check({ source, importKind, exportKind }) {
      const name = source?.value;
      if (typeof name !== 'string') return;
      const path = name.startsWith('.') ? join(dirname(importer), name).replaceAll(sep, '/') : undefined;
      const doesIo = (importKind ?? exportKind) !== 'type' && (path ? IO_MODULES.test(path) : IO_PACKAGES.test(name));
      const message =
        doesIo && folderOf(importer) === 'statecharts'
          ? 'A statechart does no I/O of its own: it gets its actors through `provide`.'
          : path && objection(importer, path);
      if (message) context.report({ node: source, message: `${message} See docs/architecture.md.` });
    }
    return { 'ImportDeclaration, ImportExpression, TSImportType, ExportAllDeclaration, ExportNamedDeclaration': check };
  },
};

export default defineConfig(
  globalIgnores(['dist*', '**/*.generated.ts']),
  js.configs.recommended,
  typescript.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['{cli,statecharts,lib}/**/*.ts'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    plugins: { unmoor: { rules: { layers } } },
    rules: { 'unmoor/layers': 'error' },
  },
  { files: ['statecharts/**'], rules: { 'no-restricted-globals': ['error', 'fetch', 'WebSocket'] } },
);
