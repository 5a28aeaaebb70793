// *.spec.ts is fast. *.slow.ts is exhaustive or starts many processes. *.real.ts needs the lab or a browser.
const suite = process.env.UNMOOR_REAL ? 'real' : process.env.UNMOOR_SLOW ? 'slow' : 'spec';

export default {
  files: [`dist/spec/**/*.${suite}.js`],
  timeout: suite === 'spec' ? '60s' : '10m',
  ...(suite === 'real' && { concurrency: 2 }),
};
