/** `Tool` or `Tool(pattern)`, as hosts write their permission rules. */
export const RULE_SYNTAX = /^([\w*.:-]+)(?:\((.+)\))?$/;

export interface Rule {
  text: string;
  tool: string;
  pattern?: string;
}

/** Cleans text that was copied from a web page: special spaces become plain ones, and invisible marks are removed. */
export function withPlainSpaces(text: string): string {
  return text.replace(/[\u00a0\u2000-\u200a\u202f\u205f\u3000]/g, ' ').replace(/[\u00ad\u200b\u2060\ufeff]/g, '');
}

/** Splits a rule into its tool and pattern. The tool of a malformed rule is empty. */
export function parseRule(text: string): Rule {
  const [, tool = '', pattern] = RULE_SYNTAX.exec(text) ?? [];
  return { text, tool, pattern };
}

/** Matches with `*` for any text. It never backtracks, so a cloned repository's pattern cannot stall the hook. */
export function matchesWildcard(pattern: string, text: string): boolean {
  const [first = '', ...rest] = pattern.split('*');
  const last = rest.pop();
  if (last === undefined) return text === first;
  if (!text.startsWith(first)) return false;
  let position = first.length;
  for (const piece of rest) {
    const found = text.indexOf(piece, position);
    if (found < 0) return false;
    position = found + piece.length;
  }
  return text.length - last.length >= position && text.endsWith(last);
}

/** `make lint:*` and `make lint *` match that command with any further words, but not `make linter`. */
export function matchesCommand(pattern: string, command: string): boolean {
  const prefix = /^(.*)[: ]\*$/.exec(pattern)?.[1];
  if (prefix === undefined) return matchesWildcard(pattern, command);
  return (
    matchesWildcard(prefix, command) || matchesWildcard(`${prefix} *`, command) || matchesWildcard(pattern, command)
  );
}

export type RuleList = 'block' | 'allow' | 'lookup';
