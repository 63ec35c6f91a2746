import { UserError } from '../../common/errors';
import type { Registration } from './types';

/** A file that holds nothing but our hook. */
export interface OwnFile {
  render(command: string): string;
  /** Our commands in the file's text, and whether the file holds nothing else. */
  read(text: string, file: string): { commands: string[]; isAllOurs: boolean };
}

/** Registers the hook by writing a whole file. Refuses to overwrite a file that has other content. */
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
