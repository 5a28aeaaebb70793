// yaml.js and yaml-edit.js are left out: their parser is slow to import, so callers load them when needed.
export { parseJson } from './json.js';
export { decodeText, MIB, readLimited, readTextFile } from './read.js';
export { replaceFile } from './replace.js';
