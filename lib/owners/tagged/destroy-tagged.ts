import type { Planner } from '../../engine/planning.js';
import type { Resource } from '../../kinds/resources.js';
import { notesOnSimilar } from '../../near-matches.js';
import { readEveryStack } from '../heat/destroy-stack.js';
import { tagged } from './owner.js';

function notesOnAbsent(terms: readonly string[], resources: Resource[]): string[] {
  const known = new Set(
    resources.flatMap(({ tags, metadata }) => [...tags, ...Object.entries(metadata).map((pair) => pair.join('='))]),
  );
  // A bare key must not bring out its values, which can be anything.
  const candidates = (term: string): string[] => [...known].filter((one) => one.length <= term.length + 3);
  return terms.flatMap((term) => (known.has(term) ? [] : notesOnSimilar('tag', term, candidates(term))));
}

/** `destroy-tagged`: what has all of these tags, unless a stack owns it. */
export const destroyTagged =
  (terms: readonly string[]): Planner =>
  async (planning) => {
    const cloud = await planning.userCloud();
    const { storage } = planning.options.settings.choices;
    const owner = tagged(terms, await readEveryStack(planning, cloud), storage, planning.adviceFlags(cloud));
    const project = await planning.project(cloud, owner);
    return {
      target: { type: owner.type, id: owner.id },
      projects: [project],
      notes: project.entriesOf().length > 0 ? [] : notesOnAbsent(terms, project.ownResources()),
      resume: [planning.resume(project, ['destroy-tagged'], undefined, terms)],
    };
  };
