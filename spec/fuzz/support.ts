// UNMOOR_CASES and UNMOOR_SEED make a longer run; see docs/limits.md.
import assert from 'node:assert/strict';
import test from 'ava';
import fc from 'fast-check';

const numRuns = Number(process.env.UNMOOR_CASES ?? 60);
const seed = Number(process.env.UNMOOR_SEED ?? 1);

export const SECRET = 'hunter2';
export const UNPRINTABLE = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/u;

/** A spec that passes if `check` throws for none of the generated values. It also gets what `prepare` makes. */
export function fuzz(title: string, arbitraries, check, prepare?) {
  test.serial(title, async (t) => {
    const prepared = prepare?.(t);
    const property = fc.asyncProperty(fc.tuple(...arbitraries), async (values) => {
      await check(...values, prepared);
    });
    await fc.assert(property, { numRuns, seed, includeErrorInReport: true });
    t.pass();
  });
}

/** The result, or nothing after a refusal of the named class that keeps the secret. Any other error is thrown. */
export async function unlessRefused(work, name = 'UserError') {
  try {
    return await work();
  } catch (error) {
    if (error.name !== name) throw error;
    assert.ok(!error.message.includes(SECRET), `the secret is in: ${error.message}`);
    return undefined;
  }
}

const TRAPS = [
  ...' \t\n\r\0\x1b\x7f\x85\x9b\xa0\u061c\u2028\u202e\u2066\ufeff\ud83d😀é"\'`\\$#:,-/@%&*!?|<>=[]{}',
  ...['__proto__', 'constructor', 'null', '$&', '1e999', '-1'],
];

/** Text made of these words, and of characters that trouble parsers. */
export const textOf = (...words: string[]) =>
  fc.string({
    unit: fc.oneof(
      { arbitrary: fc.constantFrom('a', ...words), weight: 6 },
      { arbitrary: fc.constantFrom(...TRAPS), weight: 2 },
      { arbitrary: fc.string({ unit: 'binary', maxLength: 1 }), weight: 1 },
    ),
  });

export const anyJson = fc.oneof(textOf(), fc.constantFrom(null, '', [], {}, 0, true), fc.jsonValue({ maxDepth: 2 }));

/** Evenly spread, where fast-check's own numbers crowd at both ends. */
const place = fc.noBias(fc.nat(1_000_000));

/** A sound text with a few pieces cut out or typed in. */
export const damagedText = (sound: string, typed = textOf()) =>
  fc.array(fc.tuple(place, fc.nat(8), typed), { maxLength: 2 }).map((edits) =>
    edits.reduce((text, [where, cut, added]) => {
      const at = where % (text.length + 1);
      return text.slice(0, at) + added + text.slice(at + cut);
    }, sound),
  );

const slotsOf = (value) =>
  typeof value === 'object' && value ? Object.keys(value).flatMap((key) => [[value, key], ...slotsOf(value[key])]) : [];

/** A sound value with a few of its parts, at any depth, dropped or replaced. */
export const damagedJson = (sound, other = anyJson) =>
  fc.array(fc.tuple(place, fc.option(other, { nil: undefined })), { maxLength: 3 }).map((edits) => {
    const box = { value: structuredClone(sound) };
    for (const [where, replacement] of edits) {
      const slots = slotsOf(box);
      const [parent, key] = slots[where % slots.length];
      parent[key] = structuredClone(replacement);
    }
    return JSON.parse(JSON.stringify(box.value ?? null));
  });
