// A real kube-apiserver and etcd on 127.0.0.1, with no controllers: specs play those themselves.
import { spawn } from 'node:child_process';
import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdtempSync, openSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { Agent, fetch } from 'undici';
import { $ } from 'zx/core';

const PREFIX = process.env.KUBERNETES_PREFIX ?? join(tmpdir(), 'unmoor-kubernetes');
const BIN = join(PREFIX, 'bin');
const TYPES = [
  ['machine.openshift.io', 'v1beta1', 'Machine'],
  ['machine.openshift.io', 'v1beta1', 'MachineSet'],
  ['metal3.io', 'v1alpha1', 'BareMetalHost'],
];

async function install() {
  if (['kube-apiserver', 'kubectl', 'etcd'].every((name) => existsSync(join(BIN, name)))) return;
  const packages = ['kubernetes-server', 'kubernetes-client', 'etcd'];
  const result = await $({ quiet: true, nothrow: true })`micromamba create -y -p ${PREFIX} -c conda-forge ${packages}`;
  if (!result.ok)
    throw new Error(`Install micromamba, or set KUBERNETES_PREFIX to where bin/ has these programs.\n${result.stderr}`);
}

async function freePorts(count: number): Promise<number[]> {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => server.address().port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

export async function until(what: string, check: () => Promise<unknown>) {
  for (const deadline = Date.now() + 180_000; Date.now() < deadline; await pause(200)) {
    if (await check().catch(() => false)) return;
  }
  throw new Error(`Gave up waiting until ${what}`);
}

const definitionOf = ([group, version, kind]: string[]) => ({
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: `${kind.toLowerCase()}s.${group}` },
  spec: {
    group,
    scope: 'Namespaced',
    names: { kind, plural: `${kind.toLowerCase()}s` },
    versions: [
      {
        name: version,
        served: true,
        storage: true,
        schema: { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } },
      },
    ],
  },
});

/** The kubeconfig has the contexts `admin` (current), `viewer`, who may only read, and `nowhere`. */
export async function startKubernetes() {
  await install();
  const directory = mkdtempSync(join(tmpdir(), 'unmoor-kube-'));
  const file = (name: string, text?: string) => (
    text && writeFileSync(join(directory, name), text),
    join(directory, name)
  );
  const [client, peer, secure, closed] = await freePorts(4);
  const [etcd, peers, server] = [
    `http://127.0.0.1:${client}`,
    `http://127.0.0.1:${peer}`,
    `https://127.0.0.1:${secure}`,
  ];
  const key = file(
    'key.pem',
    generateKeyPairSync('ec', { namedCurve: 'P-256' }).privateKey.export({ type: 'sec1', format: 'pem' }),
  );

  const start = (program: string, flags: object) => {
    const log = openSync(file(`${program}.log`), 'w');
    const args = Object.entries(flags).map(([name, value]) => `--${name}=${value}`);
    return spawn(join(BIN, program), args, { stdio: ['ignore', log, log], env: {} });
  };
  const children = [
    start('etcd', {
      'data-dir': file('etcd'),
      'listen-client-urls': etcd,
      'advertise-client-urls': etcd,
      'listen-peer-urls': peers,
      'initial-advertise-peer-urls': peers,
      'initial-cluster': `default=${peers}`,
    }),
    start('kube-apiserver', {
      'etcd-servers': etcd,
      'bind-address': '127.0.0.1',
      'advertise-address': '127.0.0.1',
      'endpoint-reconciler-type': 'none',
      'secure-port': secure,
      'cert-dir': directory,
      'token-auth-file': file('tokens.csv', 'admin,admin,1,system:masters\nviewer,viewer,2\n'),
      'authorization-mode': 'RBAC',
      'disable-admission-plugins': 'ServiceAccount',
      'service-cluster-ip-range': '10.96.0.0/24',
      'service-account-issuer': server,
      'service-account-key-file': key,
      'service-account-signing-key-file': key,
    }),
  ];
  async function stop() {
    const running = children.filter((child) => child.exitCode === null);
    await Promise.all(running.map((child) => (child.kill('SIGKILL'), once(child, 'exit'))));
    rmSync(directory, { recursive: true, force: true });
  }

  let dispatcher;
  /** The answer, or nothing for a 404. A PATCH merges. */
  async function call(method: string, path: string, body?: object) {
    dispatcher ??= new Agent({ connect: { ca: readFileSync(file('apiserver.crt')) } });
    const headers = {
      Authorization: 'Bearer admin',
      'Content-Type': method === 'PATCH' ? 'application/merge-patch+json' : 'application/json',
    };
    const response = await fetch(server + path, { method, headers, dispatcher, body: body && JSON.stringify(body) });
    const answer = await response.text();
    if (response.status === 404 && method !== 'POST') return undefined;
    if (!response.ok) throw new Error(`${method} ${path}: ${answer}`);
    return JSON.parse(answer);
  }

  try {
    await until('the API is up', () => call('GET', '/api/v1/namespaces/default'));
    for (const type of TYPES)
      await call('POST', '/apis/apiextensions.k8s.io/v1/customresourcedefinitions', definitionOf(type));
    for (const [group, version, kind] of TYPES)
      await until(`${kind} is served`, () => call('GET', `/apis/${group}/${version}/${kind.toLowerCase()}s`));
    const rbac = '/apis/rbac.authorization.k8s.io/v1';
    const metadata = { name: 'viewer' };
    await call('POST', `${rbac}/clusterroles`, {
      metadata,
      rules: [{ apiGroups: ['*'], resources: ['*'], verbs: ['get', 'list'] }],
    });
    await call('POST', `${rbac}/clusterrolebindings`, {
      metadata,
      roleRef: { kind: 'ClusterRole', name: 'viewer' },
      subjects: [{ kind: 'User', name: 'viewer' }],
    });
  } catch (error) {
    const log = readFileSync(file('kube-apiserver.log'), 'utf8').slice(-2000);
    await stop();
    throw new Error(`Kubernetes did not start:\n${log}`, { cause: error });
  }

  const authority = { 'certificate-authority': file('apiserver.crt') };
  const config = {
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': 'admin',
    clusters: [
      { name: 'lab', cluster: { server, ...authority } },
      { name: 'nowhere', cluster: { server: `https://127.0.0.1:${closed}`, ...authority } },
    ],
    users: ['admin', 'viewer'].map((name) => ({ name, user: { token: name } })),
    contexts: [
      ['admin', 'lab', 'admin'],
      ['viewer', 'lab', 'viewer'],
      ['nowhere', 'nowhere', 'admin'],
    ].map(([name, cluster, user]) => ({ name, context: { cluster, user } })),
  };
  symlinkSync('/bin/bash', file('bash'));
  return {
    call,
    stop,
    pathWithoutKubectl: directory,
    env: { KUBECONFIG: file('kubeconfig', JSON.stringify(config)), PATH: `${BIN}:${process.env.PATH}` },
  };
}
