import { kindNamed, kindOf } from '../kinds/index.js';
import type { KindName, Resource } from '../kinds/resources.js';
import { isLate } from '../late.js';
import { groupBy } from '../maps.js';
import { unlessFailed } from '../openstack/cloud-error.js';
import type { Cloud } from '../openstack/cloud.js';
import { listerOf, type Observer } from './observer.js';

/** A peek can miss a change, so a listing follows in any case. For what is only held, a long one follows less often. */
const TRUSTED_MS = { going: 30_000, heldForEachHundredItems: 60_000 };
/** After a listing, its service gets this many times as long to work undisturbed. */
const REST = 4;
const ITEMS_WORTH_A_REQUEST = 200;
const MOST_REQUESTS = 10;
const SLOW_MS = 5000;

/** Whether it is time to list a kind again, for the sake of these of its items. */
async function hasNews(cloud: Cloud, observer: Observer, name: KindName, items: Resource[]): Promise<boolean> {
  const listing = observer.listings.get(listerOf(name));
  const kind = kindNamed(name);
  if (!listing || !kind.peek) return true;
  const count = observer.inventory.count(name) ?? 0;
  const restedMs = performance.now() - listing.beganMs - listing.tookMs;
  const isGoing = items.some((item) => kindOf(item).underWay?.(item));
  const trustedMs = isGoing ? TRUSTED_MS.going : TRUSTED_MS.heldForEachHundredItems * Math.max(1, count / 100);
  const hasRested = restedMs >= REST * listing.tookMs;
  if (hasRested && restedMs >= trustedMs) return true;

  const mostRequests = Math.min(Math.ceil(count / ITEMS_WORTH_A_REQUEST), MOST_REQUESTS);
  const peeking = unlessFailed(kind.peek(cloud, items, mostRequests));
  // The listing will say what is wrong.
  const changed = (await isLate(peeking, SLOW_MS)) ? undefined : await peeking;
  return changed === undefined || changed === items.length || (changed > 0 && hasRested);
}

/** The kinds in which something that we wait for has changed, as far as cheap requests can tell. */
export async function kindsWithNews(cloud: Cloud, observer: Observer, awaited: Resource[]): Promise<KindName[]> {
  const asking = [...groupBy(awaited, ({ kind }) => kind)].map(async ([name, items]) =>
    (await hasNews(cloud, observer, name, items)) ? [name] : [],
  );
  return (await Promise.all(asking)).flat();
}
