import { readdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type BuildOptions, build } from 'esbuild';
import { execa } from 'execa';
import * as z from 'zod/mini';
import { settingsSchema } from '../src/config/schema';

// Node takes longer to find and load a library's many files than the hook takes to decide, so libraries are bundled.
const shared: BuildOptions = {
  bundle: true,
  minifyWhitespace: true,
  minifyIdentifiers: true,
  sourcemap: 'external',
  outdir: 'dist',
  logLevel: 'warning',
};
const forNode: BuildOptions = { ...shared, platform: 'node', target: 'node20', mainFields: ['module', 'main'] };

rmSync('dist', { recursive: true, force: true });
await Promise.all([
  build({
    ...forNode,
    entryPoints: {
      hook: 'src/hook/main.ts',
      resident: 'src/hook/resident/main.ts',
      classifier: 'src/hook/explain.ts',
      cli: 'src/cli/main.ts',
      server: 'src/server/main.ts',
      coordinator: 'src/server/coordinator/main.ts',
      watchdog: 'src/jobs/process/watchdog-main.ts',
      'file-thread': 'src/jobs/workspace/disk/thread-main.ts',
      'sync-thread': 'src/client/sync-thread.ts',
    },
    // Node starts CommonJS sooner, and only CommonJS can run from V8's code cache.
    format: 'cjs',
    outExtension: { '.js': '.cjs' },
    supported: { 'dynamic-import': false },
    define: { 'import.meta.dirname': '__dirname' },
    // `open` runs a script from its own folder. better-sqlite3 needs `bindings` only when we don't pass it a binding.
    external: ['open', 'bindings'],
  }),
  build({ ...forNode, entryPoints: ['src/index.ts'], format: 'esm' }),
  build({
    ...shared,
    entryPoints: ['main.tsx', 'main.css', 'index.html', 'icon.svg'].map((name) => `src/dashboard/${name}`),
    loader: { '.html': 'copy', '.svg': 'copy' },
    format: 'esm',
    target: ['chrome123', 'firefox120', 'safari17.5'],
    outdir: 'dist/dashboard',
  }),
  buildTypes(),
]);

async function buildTypes(): Promise<void> {
  await execa('tsc', ['--project', 'tsconfig.types.json'], { preferLocal: true, stdio: 'inherit' });
  // The declarations import without file extensions, which every module resolution accepts only in CommonJS.
  writeFileSync('dist/types/package.json', '{ "type": "commonjs" }\n');
  // tsc writes a declaration for every imported file. Keep only those that the exported types refer to.
  const listing = ['--ignoreConfig', '--listFilesOnly', 'dist/types/index.d.ts'];
  const { stdout } = await execa('tsc', listing, { preferLocal: true, lines: true });
  const needed = new Set(stdout.map((file) => realpathSync(file)));
  for (const name of readdirSync('dist/types', { recursive: true, encoding: 'utf8' })) {
    const file = join('dist/types', name);
    if (name.endsWith('.d.ts') && !needed.has(realpathSync(file))) rmSync(file);
  }
}

const jsonSchema = z.toJSONSchema(settingsSchema, {
  override: ({ jsonSchema: node }) => {
    delete node.required;
  },
});
jsonSchema.properties = { $schema: { type: 'string' }, ...jsonSchema.properties };
writeFileSync('config.schema.json', `${JSON.stringify(jsonSchema, null, 2)}\n`);
