/** One run of the program, as its commands see it. */
export interface Invocation {
  env: NodeJS.ProcessEnv;
  exitCode: number;
  /** Runs another command line in this process. */
  run(args: string[], env: NodeJS.ProcessEnv): Promise<number>;
}
