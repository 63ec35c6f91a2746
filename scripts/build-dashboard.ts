import { build } from 'esbuild';

/** The dashboard's files, as the coordinator serves them. */
export function buildDashboard(): Promise<unknown> {
  return build({
    entryPoints: ['main.tsx', 'main.css', 'index.html', 'icon.svg'].map((name) => `src/dashboard/${name}`),
    loader: { '.html': 'copy', '.svg': 'copy' },
    bundle: true,
    format: 'esm',
    target: ['chrome123', 'firefox120', 'safari17.5'],
    minifyWhitespace: true,
    minifyIdentifiers: true,
    sourcemap: 'external',
    outdir: 'dist/dashboard',
    logLevel: 'warning',
  });
}
