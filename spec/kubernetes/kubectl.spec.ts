import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import test from 'ava';
import { drain } from '../../lib/kubernetes/drain.js';
import { Kubectl } from '../../lib/kubernetes/kubectl.js';

/** An `oc` that has a configuration, and answers every call with this error. */
function connectToFailing(t, reason: string) {
  const PATH = mkdtempSync(join(tmpdir(), 'unmoor-oc-'));
  t.teardown(() => rmSync(PATH, { recursive: true }));
  const view = JSON.stringify({
    contexts: [{ name: 'prod' }],
    clusters: [{ cluster: { server: 'https://ann:secret@127.0.0.1:1' } }],
  });
  const script = `#!/bin/sh\nif [ "$1" = config ]; then echo '${view}'; else echo 'Error from server (${reason}): no' >&2; exit 1; fi\n`;
  writeFileSync(join(PATH, 'oc'), script, { mode: 0o755 });

  return Kubectl.connect({ env: { PATH } });
}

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
