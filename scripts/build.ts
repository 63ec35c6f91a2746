import { rmSync, writeFileSync } from 'node:fs';
import { type BuildOptions, build } from 'esbuild';
import * as z from 'zod/mini';
import { settingsSchema } from '../src/config/schema';

const shared: BuildOptions = {
  bundle: true,
  minify: true,
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  external: ['better-sqlite3'],
  sourcemap: 'external',
  outdir: 'dist',
  logLevel: 'warning',
};

rmSync('dist', { recursive: true, force: true });
await Promise.all([
  build({
    ...shared,
    entryPoints: { hook: 'src/hook/main.ts' },
    format: 'cjs',
    outExtension: { '.js': '.cjs' },
    define: { 'import.meta.dirname': '__dirname' },
  }),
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
