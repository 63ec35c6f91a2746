import { readdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import { execa } from 'execa';
import * as z from 'zod/mini';
import { settingsSchema } from '../src/config/schema';
import { buildDashboard } from './build-dashboard';
import { buildHook } from './build-hook';

const shared: BuildOptions = {
  bundle: true,
  minifyWhitespace: true,
  minifyIdentifiers: true,
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  // `open` runs a script that lies beside it.
  external: ['open'],
  sourcemap: 'external',
  outdir: 'dist',
  logLevel: 'warning',
};

const modules: BuildOptions = {
  ...shared,
  format: 'esm',
  // Bundled CommonJS libraries call `require`, which a module lacks.
  banner: { js: "import{createRequire as requireFrom}from'node:module';const require=requireFrom(import.meta.url);" },
};

// Each `import` of a built-in is a trip through Node's module loader, which the client's callers would pay for.
const builtinsOnTheSpot: Plugin = {
  name: 'builtins-on-the-spot',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^node:/ }, ({ path }) => ({ path, namespace: 'builtin' }));
    onLoad({ filter: /./, namespace: 'builtin' }, ({ path }) => ({
      contents: `module.exports = process.getBuiltinModule('${path}');`,
    }));
  },
};

rmSync('dist', { recursive: true, force: true });
await Promise.all([
  buildHook(shared),
  buildDashboard(),
  build({ ...modules, entryPoints: { 'full-cli': 'src/cli/main.ts' }, splitting: true }),
  build({
    ...modules,
    entryPoints: ['src/index.ts'],
    banner: { js: "const require=(id)=>process.getBuiltinModule('node:module').createRequire(import.meta.url)(id);" },
    plugins: [builtinsOnTheSpot],
  }),
  // One file each: Node takes longer to find and link many small ones.
  build({
    ...modules,
    entryPoints: {
      'sync-thread': 'src/client/sync-thread.ts',
      coordinator: 'src/server/coordinator/main.ts',
      reaper: 'src/jobs/process/watchdog-main.ts',
    },
  }),
  build({
    ...shared,
    entryPoints: { classifier: 'src/hook/explain.ts', 'submit-detached': 'src/hook/call/submit-detached.ts' },
    format: 'cjs',
    outExtension: { '.js': '.cjs' },
    define: { 'import.meta.dirname': '__dirname' },
  }),
  buildTypes(),
]);

async function buildTypes(): Promise<void> {
  await execa('tsc', ['--project', 'tsconfig.types.json'], { preferLocal: true, stdio: 'inherit' });
  // Their imports name no extension, which only CommonJS allows under every kind of module resolution.
  writeFileSync('dist/types/package.json', '{ "type": "commonjs" }\n');
  // tsc writes one for each file that the code reaches. Users need only those that the exported types reach.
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
