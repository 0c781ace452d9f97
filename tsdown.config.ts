import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import license from 'rollup-plugin-license';
import { defineConfig } from 'tsdown';
import { ENTRIES, writeExports } from './scripts/entries.ts';

/** `QUICK=1` leaves out the types and the licences, which take most of the time. */
const isWhole = !process.env.QUICK;

// Libraries in devDependencies are built in: they cannot be loaded with `require`, or they ship
// several builds that would each count against the install's size.
const shared = {
  platform: 'node',
  target: 'node20.19',
  fixedExtension: false,
  logLevel: 'warn',
  checks: { pluginTimings: false, legacyCjs: false, ineffectiveDynamicImport: false },
  deps: { onlyBundle: false, neverBundle: [/^@crawlee\//, /^@redis\//] },
  // Their builds for Node import its modules, which browsers and workerd lack.
  alias: {
    'lru-cache': resolve('node_modules/lru-cache/dist/esm/browser/index.js'),
    yaml: resolve('node_modules/yaml/browser/index.js'),
  },
  dts: isWhole,
} as const;

/** Jest's default set-up cannot run `import()`. */
const commonjs = { ...shared, format: 'cjs', outDir: 'dist/cjs' } as const;
const withoutImport = { dynamicImportInCjs: false };

/** A job's `thread.ts` runs in worker threads, which find it as `#threads/JOB`. */
const threads = Object.fromEntries(
  readdirSync('src/jobs')
    .map((job) => [`threads/${job}`, `src/jobs/${job}/thread.ts`] as const)
    .filter(([, path]) => existsSync(path)),
);

const entries = Object.fromEntries(ENTRIES.map((name) => [name, `src/entries/${name}.ts`]));

/**
 * One file is read sooner than thirty. A group takes in all that it imports, used or not, unless an
 * earlier one has it. So no two files form a circle, and a job on a local file never loads `network`.
 */
const commandFiles = {
  groups: [
    {
      name: 'shared',
      test: /src\/(?:cli\/(?:exit|input|report|strict-options)\.ts|core\/(?:collections|content|engine|judge|time)\/|io\/robots-fetch\/sentences)/,
    },
    { name: 'network', test: /src\/io\/robots-fetch\// },
    { name: 'source', test: /src\/cli\/source\.ts/ },
    { name: 'sets', test: /src\/core\/sets\// },
  ],
};

/** A call into another file costs more than one within it, and the engine makes them for each character. */
const wholeEngine = {
  // A group takes in all that it imports, unless an earlier one has it.
  groups: [
    { name: 'agent', test: /core\/(options\/\w+|crawlers\/(agent|names|tokens))\.ts$/ },
    { name: 'registry', test: /core\/crawlers\/\w+\.ts$/ },
    { name: 'engine', test: /core\/engine\/[\w-]+\.ts$/ },
  ],
};

/** Rolldown leaves this import in a chunk that portable entries share, though nothing uses it. */
const withoutUnusedImport = {
  name: 'without-unused-import',
  generateBundle(_options: unknown, bundle: Record<string, { type: string; code?: string }>): void {
    for (const chunk of Object.values(bundle))
      if (chunk.code) chunk.code = chunk.code.replace(/^import "node:module";\n/, '');
  },
};

/** `socks` requires Node's modules, which a bundler for browsers or workerd would look for. */
const socksWithoutRequire = {
  name: 'socks-without-require',
  transform: (code: string, id: string): string | undefined =>
    /node_modules.(?:socks|smart-buffer)\b/.test(id)
      ? code.replace(
          /require\("(buffer|events|net|stream)"\)/g,
          'process.getBuiltinModule("node:$1")',
        )
      : undefined,
};

/** Rolldown would move the `require` into a callback, where a bundler no longer sees the `try` around it. */
const axiosWithinTry = {
  name: 'axios-within-try',
  transform: (code: string, id: string): string | undefined =>
    /adapters.axios.use-gate\.ts$/.test(id)
      ? code.replace("await import('axios')", "require('axios')")
      : undefined,
};

export default defineConfig([
  {
    ...shared,
    entry: { ...entries, ...threads },
    plugins: [withoutUnusedImport, socksWithoutRequire],
    outputOptions: { codeSplitting: wholeEngine },
    onSuccess: writeExports,
  },
  {
    ...commonjs,
    entry: { ...entries, 'robots-parser': 'src/adapters/robots-parser/commonjs.ts' },
    plugins: [socksWithoutRequire, axiosWithinTry],
    // A second copy of the library, for the few that cannot require a module.
    minify: isWhole,
    outputOptions: withoutImport,
  },
  // Built apart from the library and as CommonJS, so that it starts from few files and at once.
  {
    ...commonjs,
    entry: ['src/cli/main.ts'],
    outDir: 'dist',
    minify: isWhole,
    inputOptions: { preserveEntrySignatures: false },
    deps: { ...shared.deps, alwaysBundle: ['structured-headers', 'fastest-levenshtein'] },
    dts: false,
    outputOptions: {
      ...withoutImport,
      entryFileNames: 'cli/[name].js',
      chunkFileNames: 'command/[name].cjs',
      codeSplitting: commandFiles,
    },
    plugins: isWhole ? [license({ thirdParty: { output: 'dist/licenses.txt' } })] : [],
    onSuccess: () => writeFileSync('dist/cli/package.json', '{ "type": "commonjs" }\n'),
  },
]);
