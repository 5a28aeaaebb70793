// *.spec.ts is fast. *.slow.ts is exhaustive or starts many processes. *.real.ts needs the lab or a browser, and
// *.alone.ts needs the lab to itself.
const suite = process.env.UNMOOR_REAL ? '{real,alone}' : process.env.UNMOOR_SLOW ? 'slow' : 'spec';

export default {
  files: [`dist/spec/**/*.${suite}.js`],
  timeout: suite === 'spec' ? '60s' : '10m',
  ...(process.env.UNMOOR_REAL && { concurrency: 2 }),
};
