/**
 * An interceptor that allows `count` requests in each window of `seconds`, as most gateways count them.
 * With `bucket`, a full bucket of that many refills evenly instead.
 */
export function rateLimit({
  count = 5,
  seconds = 1,
  bucket = false,
  retryAfter = false,
  status = 429,
  /** Requests with the same key share the limit, and one with no key has none. */
  keyOf = (() => 'gateway') as (request) => string | undefined,
} = {}) {
  const limits = new Map<string, { at: number; left: number }>();
  return (request) => {
    const key = keyOf(request);
    if (!key) return undefined;
    const now = performance.now() / 1000 / seconds;
    const { at, left } = limits.get(key) ?? { at: now, left: count };
    const refill = bucket ? (now - at) * count : (Math.floor(now) - Math.floor(at)) * count;
    const has = Math.min(count, left + refill);
    limits.set(key, { at: now, left: has >= 1 ? has - 1 : has });
    if (has >= 1) return undefined;
    const wait = Math.ceil(seconds * (bucket ? (1 - has) / count : Math.floor(now) + 1 - now));
    return Response.json({ message: 'Slow down' }, { status, headers: retryAfter ? { 'retry-after': `${wait}` } : {} });
  };
}

export const isRefused = ({ status }) => status === 429 || status === 503;
