import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import test from 'ava';
import { Kubectl } from '../../lib/kubernetes/kubectl.js';

test('oc stands in for kubectl, and one that fails without reading its input is an error, not a crash', async (t) => {
  const PATH = mkdtempSync(join(tmpdir(), 'unmoor-oc-'));
  t.teardown(() => rmSync(PATH, { recursive: true }));
  const view = JSON.stringify({
    contexts: [{ name: 'prod' }],
    clusters: [{ cluster: { server: 'https://ann:secret@127.0.0.1:1' } }],
  });
  const script = `#!/bin/sh\nif [ "$1" = config ]; then echo '${view}'; else echo 'Error from server (Forbidden): no' >&2; exit 1; fi\n`;
  writeFileSync(join(PATH, 'oc'), script, { mode: 0o755 });

  const kubectl = await Kubectl.connect({ env: { PATH } });
  t.deepEqual(kubectl.place, { context: 'prod', server: 'https://127.0.0.1:1' });
  t.like(await t.throwsAsync(kubectl.replace('/api/v1/nodes/a', { filler: 'x'.repeat(1_000_000) })), {
    reason: 'Forbidden',
  });
});
