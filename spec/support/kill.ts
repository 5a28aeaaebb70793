/** Interrupts a run once the sandbox has acted on this many of its writes, and lets no later one through. */
export async function killAfter(sandbox, writes: number, run: (signal: AbortSignal) => Promise<object>) {
  const killed = new AbortController();
  const stop = sandbox.intercept(async ({ method, service }, proceed) => {
    if (method === 'GET' || service === 'identity') return;
    if (writes-- <= 0) throw new Error('killed');
    const last = writes === 0;
    return proceed().finally(() => last && killed.abort());
  });
  return run(killed.signal).finally(stop);
}
