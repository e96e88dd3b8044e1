import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const at = (path: string): string => fileURLToPath(new URL(path, import.meta.url));

/** The tests in a folder, less those in some folders below it. */
const testsIn = (folder: string, ...except: string[]) => ({
  include: [`${folder}/**/*.test.ts`],
  exclude: except.map((name) => `${folder}/${name}/**`),
  testTimeout: 120_000,
  // Files share their processes, so that modules load and warm up once.
  isolate: false,
  restoreMocks: true,
});

export default defineConfig({
  // A test names a source, and gets its built module, as pool threads and the command do.
  resolve: { alias: [{ find: /^(?:\.\.\/)+src\/(.*)\.ts$/, replacement: at('dist/$1.js') }] },
  test: {
    // One more than the two cores that we count on, since some tests mostly wait.
    maxWorkers: 3,
    // Node loads the build itself. Through Vite, every use of an import would call a getter.
    server: { deps: { external: [/\/dist\/(core|main|worker)\//] } },
    env: {
      // Native kernels go to a cache of the tests' own, and never the user's.
      XDG_CACHE_HOME: at('node_modules/.cache'),
      // No test uses TLS, and Node would parse these at every start of the command.
      NODE_EXTRA_CA_CERTS: '',
    },
    globalSetup: 'test/support/build.ts',
    projects: [
      { extends: true, test: { ...testsIn('test', 'systems', 'slow'), name: 'quick' } },
      { extends: true, test: { ...testsIn('test/systems'), name: 'systems' } },
      { extends: true, test: { ...testsIn('test', 'slow'), name: 'soak', env: { SOAK: '1' } } },
      {
        extends: true,
        test: {
          name: 'slow',
          include: ['test/slow/**/*.test.ts'],
          testTimeout: 1_800_000,
          fileParallelism: false,
        },
      },
    ],
  },
});
