import { defineConfig } from 'vitest/config';

/**
 * These need no bundle and start no process. Any file that is not named here is in `built`, where every test works.
 * The dry run happens in the bundled worker, so a test that checks an Actor with code cannot be here.
 */
const QUICK = [
  'test/{generated-files,layers,subjects,synthesis}.test.ts',
  'test/apify/prefill.test.ts',
  'test/diff/listings.test.ts',
  'test/faults/{patterns,wide}.test.ts',
  'test/fix/{limits,repairs}.test.ts',
  'test/guard/{calls,platform,secrets}.test.ts',
  'test/hosts/{calls,profiles,properties}.test.ts',
  'test/json/fuzz.test.ts',
  'test/probes/probes.test.ts',
  'test/python/start-command.test.ts',
  'test/release/pricing.test.ts',
  'test/report/{hostile-text,terminal}.test.ts',
  'test/rules/{offline,pages,reported-cases,words}.test.ts',
  'test/secrets/{exposed,recognise}.test.ts',
  'test/sources/{encodings,given,layouts}.test.ts',
];

export default defineConfig({
  test: {
    setupFiles: 'test/support/loopback-only.ts',
    // Importing src/ anew takes longer than most files' tests. So files share modules: use vi.spyOn, never vi.mock.
    isolate: false,
    // Many tests wait for a process or a timer, so it takes four workers to keep two processors busy.
    maxWorkers: 4,
    testTimeout: 120_000,
    hookTimeout: 120_000,
    projects: [
      {
        extends: true,
        // A folder that does not exist, so that no test here passes thanks to an old dist/.
        test: { name: 'quick', include: QUICK, env: { FIRSTCALL_TEST_BUILD: 'quick-tests-have-no-build' } },
      },
      {
        extends: true,
        test: {
          name: 'built',
          include: ['test/**/*.test.ts'],
          exclude: [...QUICK, 'test/oracles/**', '**/node_modules/**'],
          globalSetup: 'test/support/build.ts',
        },
      },
    ],
  },
});
