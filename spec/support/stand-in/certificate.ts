import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { isIP } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { $ } from 'zx/core';

const NEW_KEY = ['-newkey', 'ec', '-pkeyopt', 'ec_paramgen_curve:prime256v1', '-nodes', '-days', '2'];
const made = new Map<string, ReturnType<typeof make>>();

async function make(name: string) {
  const cwd = await mkdtemp(join(tmpdir(), 'unmoor-stand-in-'));
  const run = $({ cwd, quiet: true });
  const read = (file: string) => readFile(join(cwd, file), 'utf8');
  try {
    const extensions = [
      '-addext',
      `subjectAltName=${isIP(name) ? 'IP' : 'DNS'}:${name}`,
      '-addext',
      'basicConstraints=CA:FALSE',
    ];
    await run`openssl req -x509 ${NEW_KEY} -subj /CN=juju-ca -keyout ca.key -out ca.pem &&
      openssl req -x509 ${NEW_KEY} -subj /CN=server ${extensions} -CA ca.pem -CAkey ca.key -keyout key.pem -out cert.pem`;
    return { caCert: await read('ca.pem'), key: await read('key.pem'), cert: await read('cert.pem') };
  } finally {
    await rm(cwd, { recursive: true });
  }
}

/** A CA and a certificate from it for this one name, made once in each process. */
export function certificateFor(name = 'juju-apiserver') {
  if (!made.has(name)) made.set(name, make(name));
  return made.get(name);
}
