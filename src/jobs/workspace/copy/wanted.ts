import { parentOf, parentsOf } from '../disk/names';
import type { Stamp } from '../disk/stamp';
import type { Stamps } from '../disk/walk';
import type { Entry, Listing } from '../store/listing';
import type { CheckoutFiles } from '../store/read-checkout';
import type { Relocation } from './relocation';

/** Files in which installers write the path of their own folder. */
const NAMES_ITS_FOLDER =
  /(?:^|\/)(?:\.?bin\/[^/]+|[^/]*\.(?:pth|egg-link)|_+editable[^/]*\.py|pyvenv\.cfg|direct_url\.json|\.modules\.yaml|\.pnpm-workspace-state[^/]*)$/;

/** A folder that files are copied from. */
export interface Source {
  top: string;
  relocation: Relocation;
  /** Set for what an earlier task built, as opposed to the checkout. */
  isBuilt?: boolean;
  /** Whether a file's text may name the folder that it was in. */
  mayNameFolder(name: string): boolean;
}

/** A file, link or folder that a workspace should have. Its `id` is empty if the store has no content for it. */
export interface Wanted extends Entry {
  source: Source;
  /** The stamp of its original in the source, if that has one. */
  original?: Stamp;
}

export type WantedFiles = Map<string, Wanted>;

/** A snapshot's files. Those that the checkout still has are copied from there, with their times. */
export function wantedOf(listing: Listing, checkoutFiles: CheckoutFiles, source: Source): WantedFiles {
  const wanted: WantedFiles = new Map();
  for (const [name, { kind, mode, id }] of listing) {
    const live = checkoutFiles.get(name);
    const original = live?.id === id && live.kind === kind ? live : undefined;
    wanted.set(name, { kind, mode, id, source, original });
  }
  return wanted;
}

/** The checkout as the source of a snapshot's files and of dependencies. */
export function checkoutSource(relocation: Relocation, listing: Listing): Source {
  // The project's own scripts keep their bytes. Installed ones are in a snapshot only if nothing ignores them.
  const isInstalled = (name: string): boolean =>
    !listing.has(name) ||
    parentsOf(name).some((parent) => parent.endsWith('node_modules') || listing.has(`${parent}/pyvenv.cfg`));
  return {
    top: relocation.from,
    relocation,
    mayNameFolder: (name) => NAMES_ITS_FOLDER.test(name) && isInstalled(name),
  };
}

/** Adds ignored files. They never take the place of a snapshot's files, nor go into a folder that it has deleted. */
export function addIgnored(
  wanted: WantedFiles,
  stamps: Stamps,
  source: Source,
  isDeleted: (name: string) => boolean,
): void {
  const isFolder = (name: string): boolean => name === '' || wanted.get(name)?.kind === 'folder';
  for (const [name, original] of stamps) {
    const { kind, mode } = original;
    const present = wanted.get(name);
    if (kind === 'other' || !isFolder(parentOf(name)) || isDeleted(name)) continue;
    if (present && (present.id !== '' || present.kind === 'folder' || isBuiltLater(present, original))) continue;
    wanted.set(name, { kind, mode, id: '', source, original });
  }
}

// Of two earlier tasks that have the same file, one may only have inherited it.
function isBuiltLater({ source, original }: Wanted, other: Stamp): boolean {
  return source.isBuilt === true && (original?.modifiedAt ?? 0) > other.modifiedAt;
}
