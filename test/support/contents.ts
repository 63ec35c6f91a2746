import { lstatSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';

/** Everything in a folder but `.git`, by name, with its mode. */
export function contents(top: string, prefix = '', found: Record<string, string> = {}) {
  const pathOf = (name: string) => Buffer.concat([Buffer.from(`${top}/`), Buffer.from(name, 'latin1')]);
  for (const name of readdirSync(pathOf(prefix), 'latin1').filter((each) => each !== '.git')) {
    const path = pathOf(prefix + name);
    const entry = lstatSync(path);
    const mode = (entry.mode & 0o7777).toString(8);
    if (entry.isSymbolicLink()) found[prefix + name] = `link to ${readlinkSync(path)}`;
    else if (entry.isFile()) found[prefix + name] = `${mode} ${readFileSync(path, 'latin1')}`;
    else if (entry.isDirectory()) {
      found[`${prefix}${name}/`] = mode;
      contents(top, `${prefix}${name}/`, found);
    }
  }
  return found;
}
