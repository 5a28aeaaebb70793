import { tmpdir } from 'node:os';
import { join } from 'node:path';

/** Where `lab` keeps its state, given this environment. */
export function labDirectory(): string {
  const { LAB_DIR, LAB_RELEASE } = process.env;
  const suffix = LAB_RELEASE && LAB_RELEASE !== 'zed' ? `-${LAB_RELEASE}` : '';
  return LAB_DIR || join(tmpdir(), `openstack-lab${suffix}`);
}
