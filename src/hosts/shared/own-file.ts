import { UserError } from '../../common/errors';
import type { Registration } from './types';

/** A file that holds nothing but our hook. */
export interface OwnFile {
  render(command: string): string;
  /** Our commands in a text, and whether there is nothing else in it. */
  read(text: string, file: string): { commands: string[]; isAllOurs: boolean };
}

/** Registers by writing a whole file, and never over one of the same name that is someone else's. */
export function ownFile({ render, read }: OwnFile): Pick<Registration, 'add' | 'remove' | 'commands'> {
  const replace = (text: string, file: string, replacement: string): string => {
    if (text.trim() === '' || read(text, file).isAllOurs) return replacement;
    throw new UserError(
      `${file} holds something other than our hook, so it is left as it is. Move that to another file`,
    );
  };
  return {
    add: (text, file, command) => replace(text, file, render(command)),
    remove: (text, file) => replace(text, file, ''),
    commands: (text, file) => [...new Set(read(text, file).commands)],
  };
}
