import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { type BuildOptions, build, type Plugin, transform } from 'esbuild';

/** Imports, by the file that makes them, which are set up only when first used. A call needs few of them. */
const LAZY_IMPORTS: Record<string, RegExp> = {
  'src/hosts/hook-adapters.ts': /^\.\/\w+\//,
  'src/policy/shell/programs/index.ts': /^\.\//,
  'src/hook/call/known-settings.ts': /\/layers$/,
  'src/common/secrets/redact.ts': /\/secret-patterns$/,
};
// It loads a library for atomic writes, which `status` never makes.
const ALWAYS_LAZY = /\/write-file$/;

// Stands in for an exported object or function.
const LAZY_VALUE = `const lazy = (load, value) => new Proxy(() => {}, {
  apply: (_, self, args) => Reflect.apply(value ??= load(), self, args),
  get: (_, key) => (value ??= load())[key],
  has: (_, key) => key in (value ??= load()),
  ownKeys: () => Reflect.ownKeys(value ??= load()),
  getOwnPropertyDescriptor: (_, key) => Reflect.getOwnPropertyDescriptor(value ??= load(), key),
});`;

const lazyImports: Plugin = {
  name: 'lazy-imports',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^\./, namespace: 'file' }, ({ path, importer, resolveDir }) => {
      const lazyHere = LAZY_IMPORTS[relative('.', importer).replaceAll('\\', '/')];
      if (!lazyHere?.test(path) && !ALWAYS_LAZY.test(path)) return undefined;
      return { namespace: 'lazy', path: relative('.', join(resolveDir, `${path}.ts`)) };
    });
    onLoad({ filter: /./, namespace: 'lazy' }, ({ path }) => {
      const names = readFileSync(path, 'utf8').match(/(?<=^export (?:const|function) )\w+/gm) ?? [];
      const real = `require(${JSON.stringify(`./${path}`)})`;
      const exports = names.map((name) => `export const ${name} = /* @__PURE__ */ lazy(() => ${real}.${name});`);
      return { contents: [LAZY_VALUE, ...exports].join('\n'), resolveDir: '.' };
    });
  },
};

// bin/orchestrator.js gives the commands that need these to the full build.
const withoutServers: Plugin = {
  name: 'without-servers',
  setup({ onResolve }) {
    onResolve({ filter: /\/(?:fleet\/(?:worker|coordinator)|coordinator\/start)$/ }, () => ({ external: true }));
  },
};

// jsonc-parser fills tables for its formatter as it loads, and doesn't declare that they can be dropped.
const dropUnusedFormatter: Plugin = {
  name: 'drop-unused-formatter',
  setup({ onResolve }) {
    onResolve({ filter: /^\.\/string-intern$/ }, ({ path, resolveDir }) => ({
      path: join(resolveDir, `${path}.js`),
      sideEffects: false,
    }));
  },
};

/** Builds the bundles that must start quickly, and the form of them that bin/orchestrator.js runs from V8's code cache. */
export async function buildHook(shared: BuildOptions): Promise<void> {
  await build({
    ...shared,
    entryPoints: {
      hook: 'src/hook/main.ts',
      cli: 'src/cli/main.ts',
      resident: 'src/hook/resident/main.ts',
      status: 'src/cli/commands/policy/status-main.ts',
      statusline: 'src/cli/commands/insight/statusline-main.ts',
    },
    format: 'cjs',
    outExtension: { '.js': '.cjs' },
    // `import()` doesn't work in cached code. As `require`, it still puts off a module's set-up until it is needed.
    supported: { 'dynamic-import': false },
    plugins: [withoutServers, lazyImports, dropUnusedFormatter],
    define: { 'import.meta.dirname': '__dirname' },
  });
  for (const name of ['hook', 'cli', 'status', 'statusline']) {
    // Coverage is counted on the other form, whose statements must stay apart.
    const { code } = await transform(readFileSync(`dist/${name}.cjs`), { minify: true, target: 'node20' });
    writeFileSync(`dist/${name}.fn.js`, asFunction(code));
  }
}

// In ASCII, which V8 holds in half the space. Its last word names its cache: V8 itself compares only the length.
function asFunction(bundle: string): string {
  const ascii = bundle.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
  const hash = createHash('sha256').update(bundle).digest('hex').slice(0, 16);
  return `(function(module,require,__dirname){${ascii}})// ${hash}`;
}
