import test from 'ava';
import { $ } from 'zx/core';
import { formatDuration, parseDuration } from '../lib/duration.js';
import { shellCommand, splitRemark, withRemark } from '../lib/text.js';

test('a suggested command gives a shell the very words that it was made of', async (t) => {
  const words = ['a b', "it's", '$(id)', '`id`; *', ''];
  const { stdout } = await $`sh -c ${shellCommand(['printf', '[%s]', ...words])}`;
  t.is(stdout, words.map((word) => `[${word}]`).join(''));
});

test('a remark comes off a command, and a # among its words stays', (t) => {
  const command = shellCommand(['unmoor', "it's  # one word", '#']);
  t.deepEqual(splitRemark(command), { command, remark: undefined });
  t.deepEqual(splitRemark(withRemark(command, "for 'a  # b'")), { command, remark: "for 'a  # b'" });
});

test('durations are read and written as Go does', (t) => {
  t.deepEqual(['0', '90s', '1h30m', '1.5m', '250ms'].map(parseDuration), [0, 90_000, 5_400_000, 90_000, 250]);
  for (const text of ['', '5', '-1s', '1y', '5m ', 'm']) t.is(parseDuration(text), undefined);
  t.is(parseDuration('1w2d'), parseDuration('216h'));
  t.deepEqual([250, 90_000, 3_600_000].map(formatDuration), ['250ms', '1m30s', '1h']);
});
