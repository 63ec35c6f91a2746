import { findRow } from '../model/apply';
import type { Program, Table } from '../model/program';
import { AGENTS } from './agents';
import { BUILD } from './build';
import { CLOUD } from './cloud';
import { CONTAINERS } from './containers';
import { FILES } from './files';
import { VERSION_CONTROL } from './git';
import { JAVASCRIPT } from './javascript';
import { LANGUAGES } from './languages';
import { NETWORK } from './network';
import { PACKAGES } from './packages';
import { PYTHON } from './python';
import { SHELL } from './shell';
import { SYSTEM } from './system';
import { TEXT } from './text';
import { WRAPPERS } from './wrappers';

/** The tables of programs, most used first, since a search stops at the first table that has the name. */
export const FAMILIES: Table[] = [
  SHELL,
  VERSION_CONTROL,
  TEXT,
  FILES,
  WRAPPERS,
  JAVASCRIPT,
  PYTHON,
  NETWORK,
  SYSTEM,
  LANGUAGES,
  BUILD,
  CONTAINERS,
  CLOUD,
  PACKAGES,
  AGENTS,
];

/** The row of a program, also under a versioned name such as `python3.12` or `gcc-14`. */
export function findProgram(name: string): Program | undefined {
  return findExactly(name) ?? findExactly(name.replace(/-?\d{1,2}(\.\d{1,2}){0,2}$/, ''));
}

function findExactly(name: string): Program | undefined {
  for (const family of FAMILIES) {
    const row = findRow(family, name);
    if (row) return row;
  }
  return undefined;
}
