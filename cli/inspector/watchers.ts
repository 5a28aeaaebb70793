import { isLate } from '../../lib/late.js';
import type { Report } from '../../lib/engine/report.js';
import { messageOf } from '../../lib/errors.js';
import type { RunEvent } from '../../lib/runs/events.js';
import { Recorder } from '../../lib/runs/recorder.js';
import { say, warn } from '../output/write.js';
import { openBrowser } from './browser.js';
import { linger, untilInterrupted } from './linger.js';

const DISK_GRACE_MS = 2000;

export interface Watchers {
  watch(event: RunEvent): void;
  /** Lets the plan be seen while the question waits. */
  showPlan(plan: Report): void;
  /** Takes the report, unless the run threw. */
  close(report: Report | undefined): Promise<void>;
}

const bridgeOrWarning = () =>
  import('./bridge.js')
    .then(({ startBridge }) => startBridge({ warn }))
    .catch((error: unknown) => void warn(`the inspector could not start: ${messageOf(error)}`));

/** Those who follow a run from outside: always its record, and with --inspect the browser. */
export async function startWatchers(
  env: NodeJS.ProcessEnv,
  { inspect, noOpen }: { inspect?: boolean; noOpen?: boolean },
): Promise<Watchers> {
  const recorder = new Recorder(env, warn);
  const bridge = inspect ? await bridgeOrWarning() : undefined;
  let last: RunEvent | undefined;

  return {
    watch(event) {
      last = event;
      recorder.watch(event);
      if (!bridge) return;
      bridge.publish(event.type === 'start' ? { ...event, runId: recorder.id } : event);
      // Not sooner, or the browser would take the keyboard from the question.
      if (event.type !== 'start') return;
      say(`Inspector: ${bridge.url}`);
      if (!noOpen) void openBrowser(bridge.url);
    },

    showPlan(report) {
      bridge?.publish({ type: 'plan', at: Date.now(), report });
      if (bridge) say(`To see this plan in a browser, open ${bridge.url}`, '');
    },

    async close(report) {
      const isPlan = report?.outcome === 'planned';
      // A script must not be kept waiting.
      const staysUp = bridge && (isPlan || report?.outcome === 'stuck') && process.stderr.isTTY;
      const interrupted = staysUp ? untilInterrupted() : undefined;
      await isLate(recorder.written(), DISK_GRACE_MS);
      if (!bridge) return;
      if (last && last.type !== 'end') bridge.publish({ type: 'lost', at: Date.now() });
      if (isPlan) bridge.publish({ type: 'plan', at: Date.now(), report });
      if (interrupted) {
        if (isPlan && !noOpen) void openBrowser(bridge.url);
        return linger(async () => {
          say('', `The inspector stays up until Ctrl-C: ${bridge.url}`);
          await interrupted;
          await bridge.close();
        });
      }
      await bridge.close();
      if (isPlan)
        say(
          'With no terminal, the plan is not served. Save it with --format json, and open it with unmoor inspect FILE.',
        );
      else if (!last) say('No run started, so there is nothing to inspect.');
      else if (recorder.id) say(`To see this run again: unmoor inspect ${recorder.id}`);
    },
  };
}
