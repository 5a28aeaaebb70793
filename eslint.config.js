import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

const mayNotImport = (files, group, ignores = []) => ({
  files,
  ignores,
  rules: { 'no-restricted-imports': ['error', { patterns: [{ group, message: 'See docs/architecture.md.' }] }] },
});

export default defineConfig(
  globalIgnores(['dist*', '**/*.generated.ts']),
  js.configs.recommended,
  typescript.configs.recommended,
  { languageOptions: { globals: globals.node } },
  {
    files: ['{cli,statecharts,lib}/**/*.ts'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
  },
  mayNotImport(['lib/**'], ['**/cli/**', '**/statecharts/**', '**/sandbox/**'], ['lib/sandbox/**']),
  mayNotImport(['statecharts/**'], ['**/cli/**', '**/sandbox/**', 'node:fs*', 'node:http*', 'openapi-fetch']),
  mayNotImport(['cli/**'], ['**/sandbox/**'], ['cli/commands/demo.ts']),
);
