import { judgeCommand, programName } from './command';
import { findRow } from './model/apply';
import type { Table } from './model/program';
import type { ShellPart } from './model/types';
import { blocked, LISTS, READS, SEARCHES } from './model/verdicts';
import { literal, spell } from './model/words';

const CMDLETS: Table = {
  'get-content gc cat type': READS,
  'get-childitem gci ls dir': LISTS,
  'select-string sls': SEARCHES,
};

const NOT_PLAIN = blocked('is PowerShell that is not known to be read-only');

/**
 * Matches, in order: a redirect that writes no file, a separator, a quoted string without expansions, a plain word, or
 * any other character, which makes the statement not plain. PowerShell also accepts typographic quotes.
 */
const TOKEN =
  /([\d*]>&1|[\d*]?> ?\$null\b)|(&&|\|\||[;|\r\n])|'([^'\u2018-\u201b]*)'|"([^"$`\u201c-\u201e]*)"|([^\s;|&'"$`(){}<>@#\u2018-\u201e]+)|\S/g;

interface Statement {
  start: number;
  end: number;
  words: string[];
  plain: boolean;
}

/** Lists the parts of a PowerShell line. With no parser for it, only plain words and quoted strings are trusted. */
export function analysePowerShell(line: string): ShellPart[] {
  return split(line).map((statement) => judge(line.slice(statement.start, statement.end), statement));
}

function split(line: string): Statement[] {
  const statements: Statement[] = [];
  let current: Statement | undefined;
  for (const { 0: token, 1: harmless, 2: separator, 3: single, 4: double, 5: bare, index } of line.matchAll(TOKEN)) {
    if (separator) {
      current = undefined;
      continue;
    }
    const isCallOperator = !current && token === '&';
    if (!current) {
      current = { start: index, end: -1, words: [], plain: true };
      statements.push(current);
    }
    if (!harmless && !isCallOperator) {
      const word = single ?? double ?? bare;
      current.plain &&= word !== undefined;
      addWord(current, word ?? token, index);
    }
    current.end = index + token.length;
  }
  return statements;
}

function addWord(statement: Statement, word: string, start: number): void {
  const continues = start === statement.end;
  statement.words.push(continues ? (statement.words.pop() ?? '') + word : word);
}

function judge(text: string, { words, plain }: Statement): ShellPart {
  const [first, ...args] = words;
  if (first === undefined) return { text, verdict: NOT_PLAIN, spellings: [] };
  const command = words.map(literal);
  const { verdict, spellings, ownArguments, runs, script } = judgeCommand(command, false, 0);
  if (!plain) return { text, verdict: NOT_PLAIN, spellings: [], ...(ownArguments && { ownArguments: [null] }) };
  if (ownArguments) return { text, verdict, spellings, ownArguments };
  if (programName(first) === 'git' && !runs && !script) return { text, verdict, spellings };

  const cmdlet = findRow(CMDLETS, first.toLowerCase())?.does;
  const part: ShellPart = { text, verdict: cmdlet ?? NOT_PLAIN, spellings: [spell(command)] };
  if (cmdlet === READS && args.length === 1 && !/^-|[*?[,]/.test(args.join())) {
    part.files = { access: 'read', paths: args };
  }
  return part;
}
