import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import test from 'ava';
import { drain } from '../../lib/kubernetes/drain.js';
import { Kubectl } from '../../lib/kubernetes/kubectl.js';

const VIEW = JSON.stringify({
  contexts: [{ name: 'prod' }],
  clusters: [{ cluster: { server: 'https://ann:secret@127.0.0.1:1' } }],
});

/** An `oc` that prints `view` as its configuration, and runs `answer` for every other call. */
function connectTo(t, answer: string, view = VIEW) {
  const PATH = mkdtempSync(join(tmpdir(), 'unmoor-oc-'));
  t.teardown(() => rmSync(PATH, { recursive: true }));
  const script = `#!/bin/sh\nif [ "$1" = config ]; then echo '${view}'; else ${answer}; fi\n`;
  writeFileSync(join(PATH, 'oc'), script, { mode: 0o755 });

  return Kubectl.connect({ env: { PATH } });
}

const connectToFailing = (t, reason: string) => connectTo(t, `echo 'Error from server (${reason}): no' >&2; exit 1`);

test('oc stands in for kubectl, and one that fails without reading its input is an error, not a crash', async (t) => {
  const kubectl = await connectToFailing(t, 'Forbidden');
  t.deepEqual(kubectl.place, { context: 'prod', server: 'https://127.0.0.1:1' });
  t.like(await t.throwsAsync(kubectl.replace('/api/v1/nodes/a', { filler: 'x'.repeat(1_000_000) })), {
    reason: 'Forbidden',
  });
});

test('a 404 for the list of pods is not a drained node', async (t) => {
  const kubectl = await connectToFailing(t, 'NotFound');
  t.like(await t.throwsAsync(drain(kubectl, { metadata: { name: 'worker' } })), { reason: 'NotFound' });
  t.deepEqual(await kubectl.listIfServed('/apis/metal3.io/v1alpha1/baremetalhosts'), []);
});

test('output that is endless, too deep or no object is an error, and never an empty list', async (t) => {
  for (const [answer, message] of [
    ['/bin/cat /dev/zero', /oc printed more than 256 MiB/],
    [`echo '${'['.repeat(501)}'`, /more than 500 levels/],
    ['echo null', /not an object/],
  ]) {
    await t.throwsAsync((await connectTo(t, answer)).listIfServed('/api/v1/nodes'), { name: 'KubeError', message });
  }
});

test('a configuration that is not one is refused without being quoted', async (t) => {
  for (const view of ['secret', 'null', '{"clusters": ["secret"]}']) {
    const { message } = await t.throwsAsync(connectTo(t, ':', view), { name: 'UserError', message: /oc config view/ });
    t.notRegex(message, /secret/);
  }
});
