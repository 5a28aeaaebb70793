import * as v from 'valibot';
import { parseJson } from '../../files/index.js';
import { CloudError } from '../cloud-error.js';
import type { InDomain } from '../config/cloud-config.js';
import { cloudErrorFrom, oneLine, timeOf } from './answers.js';

const text = v.nullish(v.string());
const catalogSchema = v.array(
  v.object({
    type: text,
    endpoints: v.nullish(v.array(v.object({ url: text, interface: text, region: text, region_id: text })), []),
  }),
);
const projectSchema = v.object({
  id: v.pipe(v.string(), v.nonEmpty()),
  name: v.string(),
  domain: v.nullish(v.object({ id: text, name: text })),
});
const answerSchema = v.object({
  token: v.object({
    expires_at: text,
    issued_at: text,
    project: v.nullish(projectSchema),
    catalog: v.nullish(catalogSchema, []),
    roles: v.fallback(v.array(v.object({ name: text })), []),
  }),
});

export interface Login {
  token: string;
  /** How long the token has left; infinite if Keystone does not say. */
  lifetimeMs: number;
  /** By the cloud's clock, since ours may be wrong. Absent if Keystone does not say. */
  at: number | undefined;
  project: { id: string; name: string };
  isAdmin: boolean;
  catalog: v.InferOutput<typeof catalogSchema>;
}

/** Keystone's answer will be no different next time. */
export class LoginRefused extends CloudError {
  constructor(message: string) {
    super(message, { service: 'identity' });
  }
}

// An invalid header value would be quoted in the error that it causes.
export const isToken = (token: string): boolean => /^[!-~]+$/.test(token);

/** Keystone ignores a name beside an id, and neither an application credential nor a kept token heeds either. */
function checkProject(project: v.InferOutput<typeof projectSchema>, wanted: InDomain): void {
  const domain = wanted.id ? undefined : wanted.domain;
  for (const [key, expected, actual] of [
    ['project_id', wanted.id, project.id],
    ['project_name', wanted.name, project.name],
    domain?.id
      ? ['project_domain_id', domain.id, project.domain?.id]
      : ['project_domain_name', domain?.name, project.domain?.name],
  ]) {
    if (!expected || !actual || expected.toLowerCase() === actual.toLowerCase()) continue;
    throw new LoginRefused(
      `the login is for project "${oneLine(project.name)}" (${oneLine(project.id)}), but ${key} is "${expected}"; ` +
        'correct or remove that setting',
    );
  }
}

const notAToken = (): CloudError =>
  new CloudError('the answer is not a Keystone token; check auth_url', { service: 'identity' });

/** Keystone's times are UTC, whether or not they say so. */
const keystoneTime = (time: string | null | undefined): number => Date.parse(time?.replace(/(T[\d:.]+)$/, '$1Z') ?? '');

export async function readLogin(response: Response, token: string | null, wanted: InDomain = {}): Promise<Login> {
  if (!response.ok) throw await cloudErrorFrom('identity', response);
  const answer = v.safeParse(answerSchema, parseJson(await response.text(), notAToken));
  if (!answer.success || !token || !isToken(token)) throw notAToken();
  const { project, catalog, roles, expires_at: expiry, issued_at: issue } = answer.output.token;
  if (!project) throw new LoginRefused('the login is not scoped to a project; set project_name or project_id');
  checkProject(project, wanted);
  const lifetimeMs = keystoneTime(expiry) - timeOf(response);
  const at = Date.parse(response.headers.get('date') ?? '') || keystoneTime(issue) || undefined;
  const { id, name } = project;
  const isAdmin = roles.some((role) => role.name?.toLowerCase() === 'admin');
  return {
    token,
    at,
    project: { id, name },
    isAdmin,
    catalog,
    lifetimeMs: Number.isNaN(lifetimeMs) ? Infinity : lifetimeMs,
  };
}
