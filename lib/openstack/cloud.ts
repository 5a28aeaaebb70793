import type { Client } from 'openapi-fetch';
import type { paths as BlockStorage } from './api/block-storage.generated.js';
import type { paths as Compute } from './api/compute.generated.js';
import type { paths as ContainerInfra } from './api/container-infra.generated.js';
import type { paths as Dns } from './api/dns.generated.js';
import type { paths as Identity } from './api/identity.generated.js';
import type { paths as KeyManager } from './api/key-manager.generated.js';
import type { paths as Network } from './api/network.generated.js';
import type { paths as Image } from './api/image.generated.js';
import type { paths as LoadBalancer } from './api/load-balancer.generated.js';
import type { paths as ObjectStore } from './api/object-store.generated.js';
import type { paths as Orchestration } from './api/orchestration.generated.js';
import type { paths as SharedFileSystem } from './api/shared-file-system.generated.js';
import { serviceClient, type ClientOptions } from './clients.js';
import { CloudError, FinalError } from './cloud-error.js';
import { cinderVersion, minorOf, novaVersion, unlessHidden, upTo } from './microversions.js';
import { UnknownServiceType } from './session/catalog.js';
import type { ServiceType, Session, WriteGuard } from './session/index.js';

/** Shows locks (2.9) and tags (2.26). Later microversions mostly add work for Nova. */
const NOVA_LISTING = 26;
const NOVA_LOCKS = 9;
/** Shows the key of an encrypted volume or backup. */
const CINDER_LISTING = 64;
/** Shows a snapshot's metadata. */
const MANILA_LISTING = 73;

/** Stands for the project where an administrator works on all of them. */
export const EVERY_PROJECT = { id: '*', name: 'every project' };

const onlyForMembers = (service: ServiceType, why: string): CloudError =>
  new FinalError(`${why}. Run this as a member of the project, or give --skip-service ${service}`, { service });

/** Asks once, and again only after a failure. */
function remembered<T>(ask: () => Promise<T>): () => Promise<T> {
  let answer: Promise<T> | undefined;
  return () =>
    (answer ??= ask().catch((error: unknown) => {
      answer = undefined;
      throw error;
    }));
}

/** One project in one region, with a typed client for each service. */
export class Cloud {
  readonly projectId: string;
  /** The project of the token. Only an administrator works on another. */
  readonly home: Session['project'];

  constructor(readonly session: Session) {
    this.projectId = session.project.id;
    this.home = session.project;
  }

  /** The same login, at work on another project or on `EVERY_PROJECT`. */
  at(project: Session['project']): Cloud {
    const session: Session = { ...this.session, project };
    return Object.create(this, { session: { value: session }, projectId: { value: project.id } }) as Cloud;
  }

  get isAway(): boolean {
    return this.projectId !== this.home.id;
  }

  get isEverywhere(): boolean {
    return this.projectId === EVERY_PROJECT.id;
  }

  /** Neutron and Octavia list every project's resources to an administrator, unless they are given this. */
  get projectFilter(): { project_id?: string } {
    return this.isEverywhere ? {} : { project_id: this.projectId };
  }

  /** Nova, Cinder and Manila list only the token's project, unless they are given this. */
  get tenantsFilter(): { all_tenants?: '1'; project_id?: string } {
    return this.isAway ? { all_tenants: '1', ...this.projectFilter } : {};
  }

  /** The project of a listed item. Policy can hide the field, which is safe only while the list is the token's own. */
  projectOf(service: ServiceType, id: string, shown: string | null | undefined): string {
    if (!shown && this.isAway) throw new CloudError(`${id} is listed with no project`, { service });
    return shown || this.projectId;
  }

  /** The same cloud, with all that it has learnt, whose every write must first pass the guard. */
  guardedBy(guard: WriteGuard): Cloud {
    const session: Session = {
      ...this.session,
      send: (service, request) => this.session.send(service, request, guard),
    };
    return Object.create(this, { session: { value: session } }) as Cloud;
  }

  has(service: ServiceType): boolean {
    try {
      return this.session.endpoint(service) !== undefined;
    } catch (error) {
      // Each request to it fails, so its kinds are unchecked and the rest of the work goes on.
      if (error instanceof UnknownServiceType) return true;
      throw error;
    }
  }

  get network(): Client<Network> {
    return this.client('network', { baseUrl: this.networkUrl(), features: this.networkExtensions });
  }

  get blockStorage(): Client<BlockStorage> {
    return this.client('block-storage', { baseUrl: this.cinderUrl() });
  }

  /** Cinder at the microversion that shows the most. */
  async cinder(): Promise<Client<BlockStorage>> {
    const minor = Math.min((await this.cinderNewest()) ?? 0, CINDER_LISTING);
    const headers = minor > 0 ? cinderVersion(minor) : undefined;
    return this.client('block-storage', { baseUrl: this.cinderUrl(), headers, features: upTo(minor) });
  }

  get identity(): Client<Identity> {
    return this.client('identity', { baseUrl: this.endpoint('identity') });
  }

  get dns(): Client<Dns> {
    const away = this.isEverywhere ? ['X-Auth-All-Projects', 'true'] : ['X-Auth-Sudo-Project-ID', this.projectId];
    const headers = Object.fromEntries(this.isAway ? [away] : []) as Record<string, string>;
    return this.client('dns', { baseUrl: this.endpoint('dns').replace(/\/v2$/, ''), headers });
  }

  get keyManager(): Client<KeyManager> {
    if (this.isAway) throw onlyForMembers('key-manager', "Barbican lists a project's secrets only to its members");
    return this.client('key-manager', { baseUrl: this.endpoint('key-manager').replace(/\/v1$/, '') });
  }

  /** At the microversion that brought node groups. A later one renames `stack_id`. */
  get magnum(): Client<ContainerInfra> {
    const headers = { 'OpenStack-API-Version': 'container-infra 1.9' };
    return this.client('container-infra', { baseUrl: this.endpoint('container-infra').replace(/\/v1$/, ''), headers });
  }

  get loadBalancer(): Client<LoadBalancer> {
    return this.client('load-balancer', { baseUrl: this.octaviaUrl(), features: this.octaviaVersions });
  }

  get image(): Client<Image> {
    return this.client('image', { baseUrl: this.endpoint('image').replace(/\/v2$/, '') });
  }

  get orchestration(): Client<Orchestration> {
    return this.client('orchestration', { baseUrl: this.endpoint('orchestration') });
  }

  get objectStore(): Client<ObjectStore> {
    const endpoint = this.endpoint('object-store');
    // Without the project in it, the URL leads to the administrator's own containers.
    if (this.isAway && (this.isEverywhere || !endpoint.endsWith(this.home.id)))
      throw onlyForMembers('object-store', "its URL leads only to the account of the login's own project");
    return this.client('object-store', { baseUrl: endpoint.replace(this.home.id, this.projectId) });
  }

  async manila(): Promise<Client<SharedFileSystem>> {
    const endpoint = this.endpoint('shared-file-system');
    const minor = await this.manilaVersion();
    const headers = { 'X-OpenStack-Manila-API-Version': `2.${minor}` };
    return this.client('shared-file-system', { baseUrl: endpoint, headers, features: upTo(minor) });
  }

  async compute(): Promise<Client<Compute>> {
    const newest = await this.novaNewest();
    if (newest < NOVA_LOCKS) {
      const message = `microversion 2.${NOVA_LOCKS} is needed to see locks, and this Nova stops at 2.${newest}`;
      throw new CloudError(message, { service: 'compute', status: 406 });
    }
    const { root, project } = this.novaUrl();
    const headers = novaVersion(Math.min(newest, NOVA_LISTING));
    return this.client('compute', { baseUrl: root + project, headers, features: upTo(newest) });
  }

  /** For a request that needs no microversion, and so need not wait to learn them. */
  get unversionedCompute(): Client<Compute> {
    const { root, project } = this.novaUrl();
    return this.client('compute', { baseUrl: root + project });
  }

  /** The minor number of Nova's newest microversion. */
  readonly novaNewest = remembered(async (): Promise<number> => {
    const answer = await unlessHidden(this.client<Compute>('compute', { baseUrl: this.novaUrl().root }).GET('/'));
    // A Nova older than this then says so itself, with a 406.
    return minorOf(answer?.data?.version?.version) ?? NOVA_LISTING;
  });

  /** The same for Cinder, or nothing if it does not say. */
  readonly cinderNewest = remembered(async (): Promise<number | undefined> => {
    const baseUrl = /^.*\/v3(?=\/|$)/.exec(this.cinderUrl())?.[0];
    if (!baseUrl) return 0;
    const answer = await unlessHidden(this.client<BlockStorage>('block-storage', { baseUrl }).GET('/'));
    return minorOf(answer?.data?.versions?.[0]?.version);
  });

  /** The minor number of the microversion at which we speak to Manila. */
  readonly manilaVersion = remembered(async (): Promise<number> => {
    const endpoint = this.endpoint('shared-file-system');
    const baseUrl = endpoint.replace(`/${this.home.id}`, '');
    const answer = await unlessHidden(this.client<SharedFileSystem>('shared-file-system', { baseUrl }).GET('/'));
    // Below 2.60 the project must be in the URL.
    const newest = minorOf(answer?.data?.versions?.[0]?.version) ?? (baseUrl === endpoint ? 60 : 0);
    return Math.min(newest, MANILA_LISTING);
  });

  readonly networkExtensions = remembered(async (): Promise<Set<string>> => {
    const { data } = await this.client<Network>('network', { baseUrl: this.networkUrl() }).GET('/v2.0/extensions');
    return new Set(data!.extensions.map(({ alias }) => alias));
  });

  private readonly octaviaVersions = remembered(async (): Promise<Set<string>> => {
    const { data } = await this.client<LoadBalancer>('load-balancer', { baseUrl: this.octaviaUrl() }).GET('/');
    return new Set(data!.versions.map(({ id }) => id));
  });

  private cinderUrl(): string {
    const endpoint = this.endpoint('block-storage');
    return /\/v[123](\/[^/]+)?$/.test(endpoint) ? endpoint : `${endpoint}/v3/${this.home.id}`;
  }

  private networkUrl(): string {
    return this.endpoint('network').replace(/\/v2\.0$/, '');
  }

  private octaviaUrl(): string {
    return this.endpoint('load-balancer').replace(/\/v2(\.0)?$/, '');
  }

  /** The legacy /v2 endpoint ignores microversions, so its /v2.1 twin is used. */
  private novaUrl(): { root: string; project: string } {
    const [, base, project = ''] = /^(.*?)(?:\/v2(?:\.1)?(\/[^/]+)?)?$/.exec(this.endpoint('compute'))!;
    return { root: `${base}/v2.1`, project };
  }

  private endpoint(service: ServiceType): string {
    const endpoint = this.session.endpoint(service);
    if (endpoint === undefined) throw new CloudError('the catalog has no such service', { service, status: 404 });
    return endpoint;
  }

  private client<Paths extends object>(service: ServiceType, options: ClientOptions): Client<Paths> {
    return serviceClient<Paths>(this.session, service, options);
  }
}
