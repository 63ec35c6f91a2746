import type { Redirection, SyntaxNode } from 'unbash';
import { deeper } from './limits';
import type { Folder } from './model/paths';

/** What surrounds a node of the syntax tree. */
export interface Scope {
  /** The text that the node's positions index. */
  source: string;
  depth: number;
  /** Input comes from a pipe or a redirect. */
  piped: boolean;
  /** Shared by the commands of one shell process, so that a `cd` affects only later commands of that process. */
  shell: { folder: Folder };
}

const NESTING = new Set<SyntaxNode['type']>([
  'CommandExpansion',
  'ProcessSubstitution',
  'ArithmeticCommandExpansion',
  'ArithmeticExpansion',
  'ArithmeticGroup',
  'ParameterExpansion',
  'TestGroup',
  'Subshell',
  'BraceGroup',
  'If',
  'For',
  'ArithmeticFor',
  'Select',
  'While',
  'Case',
]);

/** The same scope in a new shell process. */
function forked(scope: Scope): Scope {
  return { ...scope, shell: { ...scope.shell } };
}

/** Whether one of the redirects supplies standard input. */
export function feedsInput(redirects: readonly Redirection[]): boolean {
  return redirects.some((redirect) => redirect.operator.startsWith('<'));
}

/** The scope of one of a node's children. */
export function scopeOf(child: SyntaxNode, parent: SyntaxNode, outer: Scope): Scope {
  const scope = NESTING.has(parent.type) ? { ...outer, depth: deeper(outer.depth) } : outer;
  switch (parent.type) {
    case 'Pipeline':
      if (parent.commands.length < 2) return scope;
      return { ...forked(scope), piped: scope.piped || child !== parent.commands[0] };
    case 'Redirected':
      return child === parent.command
        ? { ...scope, piped: scope.piped || feedsInput(parent.redirects) }
        : forked(scope);
    case 'Statement':
      return parent.background ? forked(scope) : scope;
    case 'ProcessSubstitution':
      return { ...scope, piped: scope.piped || parent.operator === '>' };
    case 'Script':
      return parent.source === undefined ? scope : { ...scope, source: parent.source };
    // A `cd` inside these doesn't affect later commands. A command's own words are expanded before it changes folder.
    case 'Command':
    case 'CommandExpansion':
    case 'Subshell':
    case 'Function':
    case 'Coproc':
      return forked(scope);
    default:
      return scope;
  }
}
