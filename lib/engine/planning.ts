import { basename } from 'node:path';
import { borrowedLogin, type OpenstackLogin } from './advice.js';
import type { RunSetup } from './run.js';
import { ProjectRun, type TeardownSettings } from './project-run.js';
import type { SavedPlan } from './saved-plan.js';
import { UserError } from '../errors.js';
import { Cloud } from '../openstack/cloud.js';
import { loadCloudConfig, type CloudConfig } from '../openstack/config/index.js';
import { openSession, Throttle, type SessionOptions } from '../openstack/session/index.js';
import type { Owner } from '../plan/owner.js';
import { shellCommand, withRemark } from '../text.js';

export interface PlanningOptions extends SessionOptions {
  env: NodeJS.ProcessEnv;
  cloud: string | undefined;
  region: string | undefined;
  projectName?: string | undefined;
  projectId?: string | undefined;
  settings: Omit<TeardownSettings, 'login'>;
  saved?: SavedPlan;
  /** The user's choices as flags, for the command that finishes an interrupted run. */
  flags: string[];
}

/** Finds out all that a command needs before the question, with no write. Throws a UserError if it cannot. */
export type Planner<Client = unknown> = (planning: Planning) => Promise<RunSetup<Client>>;

/** What a planner works with. It closes whatever was opened through it. */
export class Planning {
  private readonly closers: (() => unknown)[] = [];
  private readonly cloudNames = new Map<Cloud['home'], string>();
  /** For the logins that are not the user's own, which `openstack` would not find. */
  private readonly borrowed = new Map<Cloud['home'], OpenstackLogin>();
  /** The cluster that the run works with, once it is known. */
  kubernetes: { context: string; server: string; kubeconfig: string | undefined } | undefined;
  private userLogin: Promise<Cloud> | undefined;

  private readonly throttle: Throttle;

  constructor(readonly options: PlanningOptions) {
    this.throttle = new Throttle(options.warn);
    this.throttle.patienceMs = options.settings.patienceMs;
  }

  /** From now on a chart does the long waits. */
  handOver(): void {
    this.throttle.patienceMs = undefined;
  }

  /** The cloud of --os-cloud or the environment. It logs in once, since that may take a person's help. */
  userCloud(): Promise<Cloud> {
    return (this.userLogin ??= this.logInAsUser());
  }

  private async logInAsUser(): Promise<Cloud> {
    const config = await loadCloudConfig({ ...this.options, mayAsk: !!this.options.askSecret });
    const cloud = await this.logIn(config);
    this.borrowed.delete(cloud.home);
    if (config.source !== 'environment') this.cloudNames.set(cloud.home, config.name);
    return cloud;
  }

  async logIn(config: CloudConfig): Promise<Cloud> {
    const session = await openSession(config, { ...this.options, throttle: this.throttle });
    this.onClose(() => session.close());
    // Credentials from Juju's files bring their own project, which the flags must not seem to replace.
    const { id, name } = session.project;
    const { projectId = id, projectName = name } = this.options;
    if (projectId !== id || projectName.toLowerCase() !== name.toLowerCase())
      throw new UserError(
        `The credentials in ${config.source} are for project ${name} (${id}). To work on another, also give --os-cloud.`,
      );
    this.borrowed.set(session.project, borrowedLogin(config, id));
    return new Cloud(session);
  }

  /** Lists the project and plans the owner's teardown there. */
  async project<ItsOwner extends Owner>(cloud: Cloud, owner: ItsOwner): Promise<ProjectRun<ItsOwner>> {
    const { settings, saved } = this.options;
    const allowed = saved?.allowedIn(cloud.projectId, cloud.session.region ?? null) ?? settings.choices.allowed;
    const { flags = [], caution } = this.borrowed.get(cloud.home) ?? {};
    const login = { flags: [...flags, ...this.placeFlags(cloud, caution ? '' : undefined)], caution };
    const project = new ProjectRun(cloud, owner, { ...settings, login, choices: { ...settings.choices, allowed } });
    await project.preview();
    return project;
  }

  /**
   * The command, bound to this project and region, so that another host's default cloud cannot answer "nothing found".
   *
   * @param without The living owner that this run asks, and that command would not.
   */
  resume(project: ProjectRun | undefined, words: string[], without?: string, operands: readonly string[] = []): string {
    const [cloud, { saved, flags }, { kubernetes }] = [project?.cloud, this.options, this];
    // A path means nothing on another host, and without the file the context's name may be another cluster's.
    const kubeconfig = kubernetes?.kubeconfig && basename(kubernetes.kubeconfig);
    const command = shellCommand([
      ...['unmoor', ...words],
      ...(kubeconfig ? ['--kubeconfig', kubeconfig] : []),
      ...(kubernetes ? ['--context', kubernetes.context] : []),
      ...flags,
      ...(cloud ? this.placeFlags(cloud) : []),
      // An operand may begin with a dash.
      ...(operands.some((one) => one.startsWith('-')) ? ['--', ...operands] : operands),
    ]);
    const remarks = [
      ...(cloud && !this.cloudNames.has(cloud.home)
        ? [`with OS_* set for project ${shellCommand([cloud.home.name])}`]
        : []),
      ...(kubernetes
        ? [`with a kubeconfig for ${kubernetes.server}${kubeconfig ? ' in the working directory' : ''}`]
        : []),
      ...(saved
        ? [`with a copy of the saved plan, ${shellCommand([basename(saved.path)])}, in the working directory`]
        : []),
      ...(without ? [`this deletes on the cloud without asking ${without}`] : []),
    ];
    return remarks.length > 0 ? withRemark(command, remarks.join('; ')) : command;
  }

  /** The flags that lead another command to the same cloud and region, and to this project. */
  placeFlags({ home, session: { region } }: Cloud, projectId = this.isRescoped ? home.id : undefined): string[] {
    const name = this.cloudNames.get(home);
    return [
      ...(name ? ['--os-cloud', name] : []),
      ...(region ? ['--os-region-name', region] : []),
      ...(projectId ? ['--os-project-id', projectId] : []),
    ];
  }

  /** For a command that is suggested in place of this one, so that it spares what the user has asked to spare. */
  adviceFlags(cloud?: Cloud): string[] {
    const { storage, keep } = this.options.settings.choices;
    return [
      ...(storage === 'release' ? ['--release-storage'] : []),
      ...[...keep].flatMap((id) => ['--keep', id]),
      ...(cloud ? this.placeFlags(cloud) : []),
    ];
  }

  private get isRescoped(): boolean {
    return !!(this.options.projectId ?? this.options.projectName);
  }

  onClose(close: () => unknown): void {
    this.closers.push(close);
  }

  async close(): Promise<void> {
    for (const close of this.closers.splice(0)) await close();
  }
}

/** An owner whose refusals suggest other commands, which need `adviceFlags`. */
export type OwnerAt = (adviceFlags: string[]) => Owner;

/**
 * A teardown that needs only the cloud: no client files and no living owner.
 *
 * @param command Its own words, without the flags that every teardown takes.
 */
export const byMarks =
  (given: Owner | OwnerAt, command: string[]): Planner<never> =>
  async (planning) => {
    const cloud = await planning.userCloud();
    const owner = typeof given === 'function' ? given(planning.adviceFlags(cloud)) : given;
    const project = await planning.project(cloud, owner);
    return {
      target: { type: owner.type, id: owner.id },
      projects: [project],
      resume: [planning.resume(project, command)],
    };
  };
