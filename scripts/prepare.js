// Builds the package after an install from its source. Plain JavaScript, as nothing may be installed yet.
import { execSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { basename, join } from 'node:path';

const { npm_config_global, npm_config_global_prefix = '', npm_package_name = '', _PACOTE_NO_PREPARE_ } = process.env;
const here = realpathSync('.');
const isGlobalFromGit = npm_config_global === 'true' && basename(here).startsWith('git-clone');
const npm = (command, cwd = here) => execSync(`npm ${command} --global=false --prefix .`, { cwd, stdio: 'inherit' });

// For a git URL, npm runs this script twice: in a nested install inside a temporary clone, and again before packing.
if (!_PACOTE_NO_PREPARE_) {
  if (isGlobalFromGit) restoreTarget();
  if (!existsSync('node_modules')) npm(`ci --include=dev${isGlobalFromGit ? ' --ignore-scripts' : ''}`);
  npm('run build');
}

// npm's nested install inherits --global. It therefore skips the build tools, and replaces the package's global folder,
// with its dependencies, by a link to the temporary clone. This puts the folder and the dependencies back.
function restoreTarget() {
  const target = join(
    npm_config_global_prefix,
    process.platform === 'win32' ? '' : 'lib',
    'node_modules',
    npm_package_name,
  );
  if (!existsSync(target) || realpathSync(target) !== here) return;
  unlinkSync(target);
  mkdirSync(target);
  copyFileSync('package.json', join(target, 'package.json'));
  npm('install --omit=dev --ignore-scripts --no-package-lock', target);
}
