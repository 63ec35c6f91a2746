import { describe, expect, it } from 'vitest';
import { analyseCommandLine } from '../../../src/policy/shell';
import type { ShellPart } from '../../../src/policy/shell/model/types';

function lastPart(line: string): ShellPart | undefined {
  return analyseCommandLine(line).at(-1);
}

describe('files', () => {
  it.each([
    ['tail -n 5 ~/a "b c"', 'read', ['~/a', 'b c']],
    ['grep -A 3 x a', 'read', ['a']],
    ['grep -e x -f patterns a', 'read', ['patterns', 'a']],
    ['jq -r --arg k v .x a', 'read', ['a']],
    ['sed -n 1,5p a', 'read', ['a']],
    ['ls -la dir', 'read', ['dir']],
    ['wc -l < a', 'read', ['a']],
    ['echo x >> plan.md', 'write', ['plan.md']],
    ['tee -a plan.md', 'write', ['plan.md']],
    ["sed -i '' s/a/b/ plan.md", 'write', ['plan.md']],
    ['mkdir -p -m 700 dir', 'write', ['dir']],
    ['cd /x && cd y && cat a /b', 'read', ['/x/y/a', '/b']],
    ['(cd x); cd y | true; cat a', 'read', ['a']],
    ['cd x; bash -c "cat a"', 'read', ['x/a']],
    ['cd x > a', 'write', ['a']],
  ])('%s', (line, access, paths) => expect(lastPart(line)?.files).toEqual({ access, paths }));

  it.each([
    'cat a $b',
    'cat *.md',
    'cd "$x"; cat a',
    'cd -; cat a',
    'env -C x cat a',
    'xargs cat a',
    "sed -i 'w b' a",
    'sed -i.bak s/a/b/ a',
    'ls',
  ])('is unset for %s', (line) => expect(lastPart(line)?.files).toBeUndefined());
});

describe('our own command', () => {
  it.each([
    'orchestrator',
    './node_modules/.bin/orchestrator',
    'node /opt/x/bin/orchestrator.js',
    'npx -y orchestrator-guard@latest',
    'npm exec -- orchestrator',
    'npm exec orchestrator --',
    'pnpm exec orchestrator',
    'yarn orchestrator',
    'A=1 timeout 5 env orchestrator',
  ])('is recognised as %s', (command) => {
    expect(lastPart(`${command} set-level $level --help`)).toMatchObject({
      verdict: { class: 'allowed' },
      ownArguments: ['set-level', null, '--help'],
    });
  });

  it('keeps its arguments behind xargs, a computed folder and PowerShell expansions', () => {
    expect(lastPart('xargs orchestrator')?.ownArguments).toEqual([null]);
    expect(lastPart('"$bin"/orchestrator disable')?.ownArguments).toEqual(['disable']);
    expect(analyseCommandLine('orchestrator $x', 'powershell')[0]?.ownArguments).toEqual([null]);
  });
});

describe('what rules see', () => {
  it('spells a command again after each wrapper and folder, and a redirect not at all', () => {
    const [command, redirect] = analyseCommandLine('A="1" nice /bin/make "lint" > log');
    expect(command?.spellings.map((words) => words.join(' '))).toEqual([
      'A=1 nice /bin/make lint',
      'nice /bin/make lint',
      '/bin/make lint',
      'make lint',
    ]);
    expect(redirect?.spellings).toEqual([]);
  });

  it('names an unknown program', () => {
    expect(lastPart('sudo /opt/frobnicate a')?.unknownProgram).toBe('frobnicate');
  });
});
