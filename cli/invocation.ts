/** One run of the program, as its commands see it. */
export interface Invocation {
  args: string[];
  env: NodeJS.ProcessEnv;
  exitCode: number;
  /** Runs another command line in this process. */
  run(args: string[], env: NodeJS.ProcessEnv): Promise<number>;
}
