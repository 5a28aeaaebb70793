import { createInspector } from '@statelyai/inspect';
import test from 'ava';
import { createActor, createMachine } from 'xstate';
import { statelyFramer } from '../../cli/inspector/frames.js';
import { actor, snapshot } from '../runs/support.js';

const config = { id: 'root', initial: 'a', states: { a: { on: { next: 'b' } }, b: {} } };

function framesOf(events) {
  const frames = [];
  events.forEach(statelyFramer((frame) => frames.push(frame)));
  return frames;
}

test('frames match what the package makes of a real actor', async (t) => {
  const real = {};
  await new Promise<void>((resolve) => {
    const send = (frame) => void ((real[frame.type] ??= frame).type === '@xstate.snapshot' && resolve());
    createActor(createMachine(config), { inspect: createInspector({ send }).inspect }).start();
  });
  const ours = framesOf([actor('root', { definition: config }), snapshot('a')]);
  t.deepEqual(
    ours.map(({ type }) => type),
    Object.keys(real),
  );
  // The package's types declare `id` a string, though it sends null.
  const shape = (frame) => Object.fromEntries(Object.entries(frame).map(([key, value]) => [key, typeof value]));
  for (const frame of ours) {
    t.deepEqual(shape(frame), { ...shape(real[frame.type]), id: 'string' });
    t.is(frame._version, real[frame.type]._version);
  }
  t.is(ours[0].definition, real['@xstate.actor'].definition);
});

test('each model hangs under the controller, with the whole of the shared definition', (t) => {
  let definition = {};
  for (let depth = 0; depth < 8; depth++) definition = { initial: 'in', states: { in: definition } };
  const frames = framesOf([
    ...[actor('root', { definition: config }), snapshot('a')],
    ...[actor('one', { name: 'model', parent: 'root', definition }), snapshot('in', 'one')],
    ...[actor('two', { name: 'model', parent: 'root' }), snapshot('in', 'two', { attempt: 3, token: 'hunter2' })],
  ]);
  const two = frames.findLast(({ type }) => type === '@xstate.actor');
  t.like(two, { name: 'two', parentId: 'root', rootId: 'root', snapshot: { context: { attempt: 3 } } });
  t.deepEqual(JSON.parse(two.definition), definition);
  t.notRegex(JSON.stringify(frames), /hunter2/);
});
