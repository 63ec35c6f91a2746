import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { analyseCommandLine } from '../../../src/policy/shell';
import { verdictOf } from './support';

const SETTINGS = { seed: 1, numRuns: 300 };

const mild = fc.constantFrom('git status', 'ls', 'cat a | head', 'echo "a > b"', 'orchestrator status', 'cd x');
const blocked = fc.constantFrom('rm a', 'echo x > a', 'npm test', 'git push', 'frobnicate');
const quote = (line: string): string => `'${line.replaceAll("'", "'\\''")}'`;

const surrounding = fc.constantFrom<(inner: string, other: string) => string>(
  (inner, other) => `${other}; ${inner}`,
  (inner, other) => `${inner} && ${other}`,
  (inner, other) => `${other} | ${inner}`,
  (inner, other) => `${other} "$( ${inner} )"`,
  (inner, other) => `${other} <( ${inner} )`,
  (inner, other) => `if ${other}; then ${inner}; fi`,
  (inner, other) => `while ${inner}; do ${other}; done`,
  (inner) => `echo \${a:-$( ${inner} )}`,
  (inner) => `f() { ${inner}; }`,
  (inner) => `sh -c ${quote(inner)}`,
  (inner) => `find . -exec sh -c ${quote(inner)} \\;`,
);

const fragment = fc.constantFrom(
  ...'$( ) ` " \' \\ ${ } (( [[ <<E \n | ; > -c sed awk git eval xargs find'.split(' '),
  ' ',
);

describe('any line', () => {
  it('is blocked by a blocked part, wherever that is', () => {
    const layers = fc.array(fc.tuple(surrounding, mild), { maxLength: 5 });
    const property = fc.property(blocked, layers, (part, around) => {
      const line = around.reduce((inner: string, [surround, other]) => surround(inner, other), part);
      // The same reason shows that the part was found, and not that the line failed to parse.
      expect(verdictOf(line)).toEqual(verdictOf(part));
    });
    fc.assert(property, SETTINGS);
  });

  it.each(['bash', 'powershell'] as const)('is analysed as %s without throwing', (dialect) => {
    const line = fc.oneof(fc.string({ unit: 'binary' }), fc.string({ unit: fragment, maxLength: 40, size: 'max' }));
    fc.assert(
      fc.property(line, (text) => Array.isArray(analyseCommandLine(text, dialect))),
      SETTINGS,
    );
  });
});
