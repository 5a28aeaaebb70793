export { readRun } from './read.js';
