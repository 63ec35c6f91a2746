import { describe, expect, it } from 'vitest';
import { analyseCommandLine, strictest } from '../../../src/policy/shell';
import { labelOf, rows, verdictOf } from './support';

const MEBIBYTE = 1024 * 1024;

describe('shell syntax', () => {
  it.each(
    rows({
      allowed: [
        'echo "a -> b"',
        "echo '$(rm a)' \\> b",
        "git status --porcelain | awk '{print $1}' | sort",
        'git log 2>&1 >/dev/null | head -n 3',
        'echo oops >&2 2>/dev/stderr',
        "cat <<'EOF'\n$(rm a) > b\nEOF",
        'grep x <<< "$text"',
        'a=1; export b=$(pwd) c; [[ -f $a ]] && (( a++ ))',
        'for b in $(git branch); do git log -1 "$b"; done',
        'diff <(git log a) <(git log b)',
        'while read -r f; do echo "$f"; done < <(git ls-files)',
        'log() { echo "$1"; }; log hi',
        'bash -lc "cd $dir && git status"',
        '[ -d src ] || true # rm a',
        'LC_ALL=C sudo -u me env A=1 timeout -s KILL 5 nice -n 2 /usr/bin/git -C x status',
        'command -v rm',
        'git ls-files | xargs -n 1 basename',
      ],
      read: [
        'wc -l < a',
        'echo "$(< a)"',
        'git ls-files | xargs cat',
        'git ls-files | xargs -I{} head {}',
        'cat a; ls',
      ],
      search: ['grep -rn "git commit" docs', 'git ls-files | xargs grep x'],
      list: ['ls | wc -l', 'find . -exec wc -l {} +', 'env | sort', 'time ls', 'watch -n 1 ls'],
      coder: [
        'echo x | tee a.ts',
        'cat <<EOF > a.ts\nx\nEOF',
        'cat <<EOF\n$(rm a)\nEOF',
        'diff <(sed -i s/a/b/ f) x',
        "bash -c 'echo x > a'",
        'echo `touch a`',
        'echo ${a:-$(rm b)}',
        'echo $(( $(rm b) + 1 ))',
        '[[ -n $(rm b) ]]',
        'a=($(rm b))',
        'case a in a) rm b;; esac',
        '{ echo a; } >> /tmp/b',
        'echo a &> b',
        'echo a >& b',
        '> a',
        'eval "rm a"',
        "trap 'rm a' EXIT",
        "env -S 'rm a'",
        'ls | xargs rm',
        'find . -exec sh -c \'rm "$1"\' _ {} \\;',
        'fd -e tmp -x rm',
      ],
      general: [
        '$cmd a',
        'eval "$(brew shellenv)"',
        'ls | xargs -I{} {}',
        'echo ls | sh',
        'echo "a',
        'echo $(if)',
        './x.sh',
      ],
    }),
  )('%s: %s', (line, label) => expect(labelOf(line)).toBe(label));

  it('lists parts in source order', () => {
    const parts = analyseCommandLine('echo $(pwd) > a && bash -c "ls; id"');
    expect(parts.map((part) => part.text)).toEqual(['echo $(pwd) > a', 'pwd', '> a', 'bash -c "ls; id"', 'ls', 'id']);
  });

  it.each(['', ' \n', '# a comment'])('finds no parts in %j', (line) => {
    expect(analyseCommandLine(line)).toEqual([]);
    expect(strictest([]).class).toBe('allowed');
  });
});

describe('limits', () => {
  const nest = (open: string, close: string, depth: number): string => `${open.repeat(depth)}pwd${close.repeat(depth)}`;

  it.each([
    ['echo $(', ')'],
    ['echo "$(', ')"'],
    ['( ', ' )'],
    ['{ ', '; }'],
    ['if true; then ', '; fi'],
    ['eval ', ''],
    ['env ', ''],
  ])('takes 32 levels of %s and no more', (open, close) => {
    expect(verdictOf(nest(open, close, 32)).class).toBe('allowed');
    expect(verdictOf(nest(open, close, 33)).reason).toContain('deeper than 32');
    expect(verdictOf(nest(open, close, 2000)).reason).toContain('deeper than 32');
  });

  it('does not count data, or a long flat line, as nesting', () => {
    const openers = '$('.repeat(100);
    expect(labelOf(`echo '${openers}' # ${openers}\ncat <<'EOF'\n${openers}\nEOF`)).toBe('allowed');
    expect(labelOf(`echo $((${'1+'.repeat(20_000)}1))`)).toBe('allowed');
  });

  it('refuses more here-documents than a shell takes', () => {
    expect(verdictOf(`cat ${'<<E '.repeat(1000)}`).reason).toBe('does not parse');
  });

  it('refuses a line over 1 MiB, counted in bytes', () => {
    expect(verdictOf(`echo ${'é'.repeat(MEBIBYTE / 2)}`).reason).toContain('1 MiB');
    expect(labelOf('echo '.padEnd(MEBIBYTE, 'a'))).toBe('allowed');
  });
});

describe('PowerShell', () => {
  it.each(
    rows({
      allowed: ['git status; git log -3 2>$null', '& "C:\\tools\\orchestrator.cmd" delegate \'fix (it)\''],
      read: ['Get-Content C:\\a.txt', 'git show HEAD:a'],
      list: ['get-childitem -Recurse'],
      search: ['git log | Select-String "fix"'],
      general: [
        'Remove-Item a',
        'git status > a',
        'Get-Content (rm a)',
        'git log "$(rm a)"',
        'git push',
        'gc a | % { rm $_ }',
      ],
    }),
  )('%s: %s', (line, label) => expect(labelOf(line, 'powershell')).toBe(label));
});
