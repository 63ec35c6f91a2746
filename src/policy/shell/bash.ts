import { type Command, forEachChild, parse, type Redirect, type SyntaxNode } from 'unbash';
import { judgeCommand } from './command';
import { deeper, refuseDeepSubstitutions, refuseHereDocumentFlood } from './limits';
import { isDevice, locateFiles, moveTo } from './model/paths';
import type { ShellPart } from './model/types';
import { allowed, blocked, HOUSEKEEPING, READS, WRITES } from './model/verdicts';
import { spell, toWord, type Word } from './model/words';
import { feedsInput, type Scope, scopeOf } from './scope';

/** What has been found in the line so far. */
interface Findings {
  parts: ShellPart[];
  functions: Set<string>;
}

const CALLS_FUNCTION = allowed('calls a function of this line, whose body is judged');

/** Lists the parts of a Bash line. Throws a `RangeError` when it is nested too deeply. */
export function analyseBash(line: string): ShellPart[] {
  const found: Findings = { parts: [], functions: new Set() };
  walk({ source: line, depth: 0, piped: false, shell: { folder: '' } }, found);
  return found.parts;
}

/** Visits every node. It doesn't recurse, because a flat `1+1+1…` parses to a tree as deep as it is long. */
function walk(root: Scope, found: Findings): void {
  refuseDeepSubstitutions(root.source);
  refuseHereDocumentFlood(root.source);
  const pending: [SyntaxNode, Scope][] = [[parse(root.source), root]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [node, scope] = next;
    const children: [SyntaxNode, Scope][] = [];
    forEachChild(node, (child) => children.push([child, scopeOf(child, node, scope)]));
    visit(node, scope, found);
    for (const child of children.reverse()) pending.push(child);
  }
}

function visit(node: SyntaxNode, scope: Scope, found: Findings): void {
  switch (node.type) {
    case 'Script': {
      const error = node.errors?.[0];
      if (!error) return;
      const text = node.source ?? textOf(node, scope);
      found.parts.push({ text, verdict: blocked(`does not parse (${error.message})`), spellings: [] });
      return;
    }
    case 'Command':
      visitCommand(node, scope, found);
      return;
    case 'Redirect':
      visitRedirect(node, scope, found);
      return;
    case 'TestCommand':
    case 'ArithmeticCommand':
      found.parts.push({ text: textOf(node, scope), verdict: HOUSEKEEPING, spellings: [] });
      return;
    case 'Function':
      // A function named `orchestrator` may never get defined, so calls of that name are still judged as our command.
      if (node.name.value !== 'orchestrator') found.functions.add(node.name.value);
  }
}

/** A redirect that touches no file, such as `2>&1` or `> /dev/null`, adds no part. */
function visitRedirect(node: Redirect, scope: Scope, found: Findings): void {
  const { operator, target } = node;
  if (!target || operator === '<&') return;
  const path = toWord(target);
  if (isDevice(path) || (operator === '>&' && /^(\d+-?|-)$/.test(path.value))) return;
  const isRead = operator === '<';
  const files = locateFiles(scope.shell.folder, { access: isRead ? 'read' : 'write', paths: [path] });
  found.parts.push({ text: textOf(node, scope), verdict: isRead ? READS : WRITES, spellings: [], ...files });
}

function visitCommand(node: Command, scope: Scope, found: Findings): void {
  const text = textOf(node, scope);
  const assignments = spell(node.prefix.filter((item) => item.type === 'Assignment').map(toWord));
  if (!node.name) {
    if (assignments.length > 0) found.parts.push({ text, verdict: HOUSEKEEPING, spellings: [assignments] });
    return;
  }
  const words = [node.name, ...node.args].map(toWord);
  if (found.functions.has(node.name.value)) {
    found.parts.push({ text, verdict: CALLS_FUNCTION, spellings: [spell(words)] });
    // The function's body may have changed the folder.
    scope.shell.folder = null;
    return;
  }
  const part = addCommand(text, words, { ...scope, piped: scope.piped || feedsInput(node.redirects) }, found);
  if (assignments.length > 0) part.spellings.unshift(assignments.concat(spell(words)));
}

/** Adds and returns a command's part. Also adds the parts of any commands or script that it runs. */
function addCommand(text: string, words: Word[], scope: Scope, found: Findings): ShellPart {
  const judged = judgeCommand(words, scope.piped, scope.depth);
  const { verdict, spellings, unknownProgram, ownArguments, script, runs = [], movesTo } = judged;
  const folder = judged.elsewhere ? null : scope.shell.folder;
  const part: ShellPart = { text, verdict, spellings, ...locateFiles(folder, judged.files) };
  if (ownArguments) Object.assign(part, { ownArguments, folder });
  if (unknownProgram !== undefined) part.unknownProgram = unknownProgram;
  found.parts.push(part);

  const nested = (): Scope => ({ ...scope, depth: deeper(scope.depth), shell: { folder } });
  for (const command of runs) addCommand(spell(command).join(' '), command, nested(), found);
  if (script !== undefined) walk({ ...nested(), source: script }, found);
  if (movesTo !== undefined) scope.shell.folder = moveTo(folder, movesTo);
  return part;
}

function textOf(node: SyntaxNode, scope: Scope): string {
  return scope.source.slice(node.pos, node.end);
}
