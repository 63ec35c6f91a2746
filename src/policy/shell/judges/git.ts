import { has, valuesOf } from '../model/options';
import type { Call, Effect, Judge, Names } from '../model/program';
import { CHANGES_REPOSITORY, GIT_REPORT, READS, RUNS_PROGRAM } from '../model/verdicts';

const PROGRAM_SETTING =
  /^(alias\.|pager\.|core\.(pager|editor|sshcommand|fsmonitor|askpass)=|diff\.external=|[^=]*\.(textconv|command|clean|smudge|process|helper|program)=)/i;
const HARMLESS_PROGRAM = /=(cat|less|true|false|)$/;

/** Git's own options: `-c` can name a program to run. */
export function judgeGitSettings(call: Call): Effect | undefined {
  const settings = valuesOf(call, '-c --config-env');
  const runs = settings.some(({ value }) => PROGRAM_SETTING.test(value) && !HARMLESS_PROGRAM.test(value));
  return runs ? { verdict: RUNS_PROGRAM } : undefined;
}

/** `git show`, where `REV:PATH` reads a file. `:/text` and `REV@{10:30}` have a colon too, but name commits. */
export function judgeGitShow(call: Call): Effect | undefined {
  const showsFile = call.operands.some(({ template }) => /:(?![/(!^])/.test(template.replace(/\{[^{}]*\}/g, '')));
  return showsFile ? { verdict: READS } : undefined;
}

/** `git apply`, which only reads the patch when asked to check or describe it. */
export function judgeGitApply(call: Call): Effect | undefined {
  const onlyReads = has(call, '--check --stat --numstat --summary') && !has(call, '--apply --build-fake-ancestor');
  return onlyReads ? { verdict: READS } : undefined;
}

/** `git branch` and `git tag`, where an operand is a new name unless one of these options makes it a pattern. */
export function listsUnlessNamed(listing: Names): Judge {
  return (call) => ({ verdict: call.operands.length === 0 || has(call, listing) ? GIT_REPORT : CHANGES_REPOSITORY });
}

/** `git config KEY` and `git symbolic-ref NAME` read a value. With a second operand they set it. */
export function getsUnlessGivenValue(call: Call): Effect {
  const first = call.operands[0]?.value ?? '';
  const gets = first === 'get' || (call.operands.length <= 1 && first !== 'edit');
  return { verdict: gets ? GIT_REPORT : CHANGES_REPOSITORY };
}
