// Specs named *.real.ts need the lab; `npm run test:real` starts it and sets LAB_DIR and UNMOOR_REAL.
export default process.env.UNMOOR_REAL
  ? { files: ['dist/spec/**/*.real.js'], timeout: '10m', concurrency: 2 }
  : { files: ['dist/spec/**/*.spec.js'], timeout: '60s' };
