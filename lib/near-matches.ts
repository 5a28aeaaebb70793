import { distance } from 'fastest-levenshtein';

const SHOWN = 3;

/** The few names that a mistyped one may have meant, the nearest first. */
export function nearMatches(typed: string, names: Iterable<string>): string[] {
  const wanted = typed.toLowerCase();
  const allowed = wanted.length < 4 ? 1 : wanted.length < 12 ? 2 : 3;
  function remoteness(name: string): number {
    const other = name.toLowerCase();
    // People leave off the suffix that an installer has added.
    if (wanted.length >= 3 && other.startsWith(wanted)) return Math.min(other.length - wanted.length, allowed);
    return Math.abs(other.length - wanted.length) > allowed ? Infinity : distance(wanted, other);
  }
  return [...new Set(names)]
    .filter((name) => name !== '' && name !== typed)
    .map((name) => ({ name, apart: remoteness(name) }))
    .filter(({ apart }) => apart <= allowed)
    .sort((one, other) => one.apart - other.apart || one.name.localeCompare(other.name))
    .slice(0, SHOWN)
    .map(({ name }) => name);
}

/** A note for a run that has found nothing. What it names may well be someone else's, so it gives no command. */
export function notesOnSimilar(noun: string, typed: string, names: Iterable<string>): string[] {
  const near = nearMatches(typed, names).map((name) => `"${name}"`);
  return near.length > 0 ? [`There is no ${noun} "${typed}". Did you mean ${near.join(' or ')}?`] : [];
}
