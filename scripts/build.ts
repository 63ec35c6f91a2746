import { rmSync, writeFileSync } from 'node:fs';
import { version as sqliteVersion } from 'better-sqlite3/package.json';
import { type BuildOptions, build } from 'esbuild';
import * as z from 'zod/mini';
import { settingsSchema } from '../src/config/schema';
import { buildHook } from './build-hook';

const shared: BuildOptions = {
  bundle: true,
  minify: true,
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  // better-sqlite3 looks for its binding with `bindings` only when it isn't given one.
  external: ['bindings'],
  define: { BUNDLED_SQLITE_VERSION: JSON.stringify(sqliteVersion) },
  sourcemap: 'external',
  outdir: 'dist',
  logLevel: 'warning',
};

rmSync('dist', { recursive: true, force: true });
await Promise.all([
  buildHook(shared),
  build({
    ...shared,
    entryPoints: { cli: 'src/cli/main.ts' },
    format: 'esm',
    splitting: true,
    // Bundled CommonJS libraries call `require`, which a module lacks.
    banner: { js: "import{createRequire as requireFrom}from'node:module';const require=requireFrom(import.meta.url);" },
  }),
]);

const jsonSchema = z.toJSONSchema(settingsSchema, {
  override: ({ jsonSchema: node }) => {
    delete node.required;
  },
});
jsonSchema.properties = { $schema: { type: 'string' }, ...jsonSchema.properties };
writeFileSync('config.schema.json', `${JSON.stringify(jsonSchema, null, 2)}\n`);
