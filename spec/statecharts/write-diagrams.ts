import { readFileSync, writeFileSync } from 'node:fs';
import { PAGE, refreshed } from './diagrams.js';

writeFileSync(PAGE, refreshed(readFileSync(PAGE, 'utf8')));
