import { defineConfig } from 'tsdown';

const shared = {
  platform: 'node',
  target: 'node20.19',
  fixedExtension: false,
  logLevel: 'warn',
  checks: { pluginTimings: false, legacyCjs: false },
} as const;

export default defineConfig([
  {
    ...shared,
    entry: ['src/{crawlers,engine,analysis,generate,gate,robots-parser}/index.ts'],
    root: 'src',
    dts: true,
  },
  // Most users of robots-parser `require` it, and not every loader can require an ES module.
  {
    ...shared,
    entry: { index: 'src/robots-parser/commonjs.ts' },
    outDir: 'dist/robots-parser',
    format: 'cjs',
    dts: true,
  },
  // Built apart from the library, so that the command starts from as few files as it can.
  {
    ...shared,
    entry: ['src/cli/main.ts'],
    outDir: 'dist/cli',
    dts: false,
    outputOptions: {
      codeSplitting: {
        groups: [
          {
            name: 'core',
            test: /src\/(engine|crawlers)\/|src\/cli\/(?!main|write-file)[\w-]+\.ts/,
          },
        ],
      },
    },
  },
]);
