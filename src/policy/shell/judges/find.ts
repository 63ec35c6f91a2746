import { among } from '../model/options';
import type { Call, Effect } from '../model/program';
import type { Verdict } from '../model/types';
import { DELETES, LISTS, strictest, WRITES } from '../model/verdicts';
import { SUPPLIED, type Word, withMarker } from '../model/words';

const TAKES_PATTERN = '-name -iname -path -ipath -regex -iregex -printf';

/** `find`: a listing, unless it deletes or writes; each `-exec` is a command of its own. */
export function judgeFind({ args }: Call): Effect {
  const verdicts: Verdict[] = [LISTS];
  const runs: Word[][] = [];
  for (let index = 0; index < args.length; index++) {
    const action = args[index]?.value ?? '';
    if (among(action, TAKES_PATTERN)) index++;
    else if (among(action, '-delete -rm')) verdicts.push(DELETES);
    else if (among(action, '-fprint -fprint0 -fprintf -fls')) verdicts.push(WRITES);
    else if (among(action, '-exec -execdir -ok -okdir')) {
      const end = endOfCommand(args, index);
      if (end > index + 1) runs.push(withMarker(args.slice(index + 1, end), '{}'));
      index = end;
    }
  }
  return { verdict: strictest(verdicts), runs, elsewhere: args.some(({ value }) => among(value, '-execdir -okdir')) };
}

/** `fd`: a listing, and a command of its own after `-x`. */
export function judgeFd({ args }: Call): Effect {
  const start = args.findIndex(({ value }) => /^(-[HIiuaLs]*[xX]|--exec|--exec-batch)$/.test(value));
  const command = start < 0 ? [] : args.slice(start + 1, endOfCommand(args, start));
  return { verdict: LISTS, runs: command.length > 0 ? [[...withMarker(command, '{'), SUPPLIED]] : [] };
}

function endOfCommand(args: Word[], start: number): number {
  for (let index = start + 1; index < args.length; index++) {
    const word = args[index]?.value;
    if (word === ';' || (word === '+' && args[index - 1]?.value === '{}')) return index;
  }
  return args.length;
}
