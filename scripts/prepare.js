// Builds the package after an install from its source. Plain JavaScript, as nothing may be installed yet.
import { execSync } from 'node:child_process';
import { existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { basename, join } from 'node:path';

const { npm_config_global, npm_config_global_prefix = '', npm_package_name = '', _PACOTE_NO_PREPARE_ } = process.env;
const here = realpathSync('.');
const isGlobalFromGit = npm_config_global === 'true' && basename(here).startsWith('git-clone');
const npm = (command) => execSync(`npm ${command} --global=false --prefix .`, { stdio: 'inherit' });

// For a git URL npm runs this twice: in an install of its own inside a temporary clone, and again before it packs.
if (!_PACOTE_NO_PREPARE_) {
  if (isGlobalFromGit) unlinkClone();
  if (!existsSync('node_modules')) npm(`ci --include=dev${isGlobalFromGit ? ' --ignore-scripts' : ''}`);
  npm('run build');
}

// That inner install inherits --global. So it fetches no build tools, and links the clone in where the package is to go.
function unlinkClone() {
  const target = join(
    npm_config_global_prefix,
    process.platform === 'win32' ? '' : 'lib',
    'node_modules',
    npm_package_name,
  );
  if (!existsSync(target) || realpathSync(target) !== here) return;
  unlinkSync(target);
  mkdirSync(target);
}
