import { findRow } from '../apply';
import type { Program, Table } from '../program';
import { FILES } from './files';
import { VERSION_CONTROL } from './git';
import { SHELL } from './shell';
import { TEXT } from './text';

/** Every family, the most used first: a family is indexed only when the search reaches it. */
export const FAMILIES: Table[] = [SHELL, VERSION_CONTROL, TEXT, FILES];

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
