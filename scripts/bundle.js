// Bundles the app in the current folder into dist/, so that it starts quickly and runs without the source tree.
import { existsSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build } from 'esbuild';

// Nest loads these only for features and transports that Muster does not use.
const unusedByNest = [
  '@fastify/multipart',
  '@fastify/static',
  '@fastify/view',
  '@grpc/*',
  '@nestjs/platform-express',
  '@nestjs/websockets',
  '@nestjs/websockets/*',
  'amqp-connection-manager',
  'amqplib',
  'class-transformer',
  'class-validator',
  'kafkajs',
  'mqtt',
];

// It loads these only for OCR and for PDFs.
const unusedByOfficeparser = ['@pdf-lib/fontkit', 'pdf-lib', 'pdfjs-dist', 'puppeteer', 'tesseract.js'];

rmSync('dist', { recursive: true, force: true });
const forNode = {
  bundle: true,
  platform: 'node',
  target: 'node24',
  format: 'esm',
  legalComments: 'linked',
  logLevel: 'warning',
  // These find their binaries relative to their own packages.
  external: ['@vscode/ripgrep', 'sharp', 'tinypool', 'web-tree-sitter', 'pg-native', ...unusedByNest],
  plugins: [
    {
      // Its main file loads its parts in a way that a bundler cannot follow.
      name: 'jsonc-parser',
      setup: ({ onResolve, resolve }) =>
        onResolve({ filter: /^jsonc-parser$/ }, ({ path, kind, resolveDir }) =>
          resolve(`${path}/lib/esm/main.js`, { kind, resolveDir }),
        ),
    },
  ],
  // Bundled CommonJS dependencies still require Node's built-in modules.
  banner: { js: "const require = globalThis.process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
};

// A file NAME.lazy.ts becomes a bundle of its own, which is not even read until `import()` asks for it.
// It shares no module with the app, so it should import only libraries and types.
const lazyFiles = {};
const leaveLazyFilesOut = {
  name: 'lazy-files',
  setup: ({ onResolve }) =>
    onResolve({ filter: /\.lazy\.ts$/ }, ({ path, resolveDir }) => {
      const name = basename(path, '.ts');
      lazyFiles[name] = join(resolveDir, path);
      return { path: `./${name}.js`, external: true };
    }),
};
await build({
  ...forNode,
  plugins: [...forNode.plugins, leaveLazyFilesOut],
  entryPoints: ['src/main.ts'],
  outdir: 'dist',
  // Not for the services: splitting reorders modules, and Nest needs reflect-metadata loaded first.
  splitting: process.argv.includes('--split'),
});

await build({ ...forNode, entryPoints: lazyFiles, outdir: 'dist' });

// What the runner does off its event loop.
if (process.argv.includes('--workers'))
  await build({
    ...forNode,
    entryPoints: {
      'file-worker': '../../libs/tools/src/threads/file-worker.ts',
      'limits-worker': '../../libs/runner-kit/src/limits/limits-worker.ts',
      'document-worker': '../../libs/workspace/src/documents/document-worker.ts',
    },
    outdir: 'dist/workers',
    external: [...forNode.external, ...unusedByOfficeparser],
    splitting: true,
  });

const hasRunnerPart = (feature) =>
  process.argv.includes('--workers') && existsSync(`../../libs/features/${feature}/runner`);

// A program's host process, and what that runs in each isolate. The sandbox gets this folder and no other.
if (hasRunnerPart('programs')) {
  const common = { bundle: true, target: 'node24', logLevel: 'warning' };
  const source = '../../libs/features/programs/runner';
  await build({
    ...common,
    entryPoints: [`${source}/host/main.ts`],
    outfile: 'dist/programs/program-host.mjs',
    platform: 'node',
    format: 'esm',
  });
  await build({
    ...common,
    entryPoints: [`${source}/isolate/main.ts`],
    outfile: 'dist/programs/program-runtime.js',
    format: 'iife',
  });
}

// What drives Chromium in a session's sandbox. It is given Playwright's folder when it starts.
if (hasRunnerPart('browser'))
  await build({
    ...forNode,
    entryPoints: ['../../libs/features/browser/runner/driver/main.ts'],
    outfile: 'dist/browser/browser-driver.mjs',
  });
