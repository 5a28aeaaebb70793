import { allStacks } from '../kinds/orchestration/stack-listing.js';
import { listMembers } from '../kinds/orchestration/stack-members.js';
import { keyOf, type Resource, type Stack } from '../kinds/resources.js';
import { isLate } from '../late.js';
import type { Cloud } from '../openstack/cloud.js';

/** A name is not worth a longer wait, in a run that has no other business with Heat. */
const LONGEST_WAIT_MS = 10_000;

/** The stacks that foreign holders belong to, so that nobody is advised to change those behind Heat's back. */
export class HolderStacks {
  private readonly byPhysicalId = new Map<string, Stack>();
  private readonly askedAbout = new Set<string>();

  constructor(private readonly cloud: Cloud) {}

  stackOf(resource: Resource): Stack | undefined {
    const ids = resource.kind === 'router-interface' ? [resource.id, resource.routerId] : [resource.id];
    return ids.map((id) => this.byPhysicalId.get(id)).find(Boolean);
  }

  /** Reads Heat if one of these is new. What cannot be read is passed over. */
  async learnAbout(holders: readonly Resource[]): Promise<void> {
    if (holders.every((one) => this.askedAbout.has(keyOf(one)))) return;
    for (const one of holders) this.askedAbout.add(keyOf(one));
    await isLate(
      this.read().catch(() => undefined),
      LONGEST_WAIT_MS,
    );
  }

  private async read(): Promise<void> {
    const { cloud } = this;
    const reading = (cloud.has('orchestration') ? await allStacks(cloud) : [])
      .filter(({ projectId }) => cloud.isEverywhere || projectId === cloud.projectId)
      .map(async (stack) => {
        for (const { physicalId } of await listMembers(cloud, stack)) this.byPhysicalId.set(physicalId, stack);
      });
    await Promise.allSettled(reading);
  }
}
