import type { Clauses } from './clause.js';
import { clusters } from './clusters.js';
import { disks } from './disks.js';
import { guards } from './guards.js';
import { gaps } from './gaps.js';
import { lists } from './lists.js';
import { networks } from './networks.js';
import { ovn, ownPorts } from './ovn.js';
import { servers } from './servers.js';
import { tokens } from './tokens.js';
import { volumes } from './volumes.js';

// Slowest first, so that the lab's run has no long tail.
export const clauses: Clauses = {
  ...clusters,
  ...guards,
  ...servers,
  ...disks,
  ...lists,
  ...gaps,
  ...networks,
  ...ownPorts,
  ...ovn,
  ...volumes,
  ...tokens,
};
