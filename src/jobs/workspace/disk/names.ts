// A file's name need not be UTF-8. So a "name" here is a path below some top folder, as one character for each byte.

const BEYOND_ASCII = /[\u0080-\uffff]/;

/** A name, or git's output, as text for people. */
export function readable(name: string): string {
  return Buffer.from(name, 'latin1').toString();
}

/** Names as text for people, sorted, once each. */
export function readableNames(names: string[]): string[] {
  return [...new Set(names)].sort().map(readable);
}

/** Text as a name. */
export function asName(text: string): string {
  return Buffer.from(text).toString('latin1');
}

/** The path of a name, for the file system. */
export function onDisk(top: string, name: string): string | Buffer {
  return BEYOND_ASCII.test(name) ? Buffer.from(`${asName(top)}/${name}`, 'latin1') : `${top}/${name}`;
}

/** The name of an entry in a folder. The top folder's name is empty. */
export function childOf(folder: string, entry: string): string {
  return folder === '' ? entry : `${folder}/${entry}`;
}

export function parentOf(name: string): string {
  return name.slice(0, Math.max(0, name.lastIndexOf('/')));
}

/** The folders above a name, outermost first, without the top. */
export function parentsOf(name: string): string[] {
  return [...name.matchAll(/\//g)].map(({ index }) => name.slice(0, index));
}

/** Those of the names that lie below none of the others. */
export function outermost(names: string[]): string[] {
  const all = new Set(names);
  return names.filter((name) => !parentsOf(name).some((parent) => all.has(parent)));
}
