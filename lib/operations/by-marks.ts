import type { Owner } from '../owners/owner.js';
import type { Planner } from './planning.js';

/**
 * A teardown that needs only the cloud: no client files and no living owner.
 *
 * @param command Its own words, without the flags that every teardown takes.
 */
export const byMarks =
  (owner: Owner, command: string[]): Planner =>
  async (planning) => {
    const site = await planning.site(await planning.userCloud(), owner);
    return { target: { type: owner.type, id: owner.id }, sites: [site], resume: [planning.resume(site, command)] };
  };
