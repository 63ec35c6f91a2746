import { judgeAwk } from '../judges/awk';
import {
  copiesInput,
  judgePager,
  queriesData,
  queriesYaml,
  readsThenWrites,
  searches,
  writesThrough,
} from '../judges/files';
import { judgeSed } from '../judges/sed';
import { has, valuesOf } from '../model/options';
import type { Call, Names, Program, Table } from '../model/program';
import { EDITS, FILTERS, LISTS, READS, RUNS_PROGRAM, SEARCHES, WRITES } from '../model/verdicts';
import { reader } from './rows';

const SEARCH_OPTIONS =
  '-e --regexp -f --file -m --max-count -A -B -C --after-context --before-context --context --include --exclude --exclude-dir';

function recurses(call: Call): boolean {
  const byName = valuesOf(call, '-d --directories').some((word) => word.value === 'recurse');
  return byName || has(call, '-r -R --recursive --dereference-recursive');
}

function folderSearch(valued: Names): Program {
  return { does: SEARCHES, valued: `${SEARCH_OPTIONS} ${valued}`, judge: searches((call) => !call.piped) };
}

/** Readers, filters and search tools. */
export const TEXT: Table = {
  'cat rev wc zcat gzcat bzcat xzcat zstdcat lz4cat col colordiff tsort': reader(),
  delta: { ...reader(), when: { '--pager': RUNS_PROGRAM } },
  'md5sum sha1sum sha224sum sha256sum sha384sum sha512sum b2sum b3sum cksum sum': reader(),
  'shasum md5': reader('-a --algorithm -s'),
  'head tail ghead gtail': reader('-n -c --lines --bytes -s --sleep-interval --pid'),
  'less zless more': { ...reader('-p -x'), when: { '-o -O --log-file --LOG-FILE': WRITES }, judge: judgePager },
  'bat batcat glow': {
    ...reader('-l --language -r --line-range -H --style --theme --color --paging'),
    when: { '--pager': RUNS_PROGRAM, '--build --clear --generate-config-file': WRITES },
  },
  tac: reader('-s --separator'),
  nl: reader('-b -d -f -h -i -l -n -s -v -w'),
  cut: reader('-b -c -d -f --bytes --characters --delimiter --fields --output-delimiter'),
  paste: reader('-d --delimiters'),
  join: reader('-1 -2 -j -t -a -v -e -o'),
  column: reader('-s -c -o -N --separator'),
  'fold fmt pr expand unexpand': reader('-w --width -t --tabs'),
  'comm cmp diff3': { ...reader('-n --bytes'), when: { '--diff-program': RUNS_PROGRAM } },
  diff: reader('-U -C -W -I -x --exclude --label --width'),
  od: reader('-A -t -j -N'),
  'hexdump hd hexyl': reader('-n -s -e'),
  strings: reader('-n -t -e --bytes'),
  file: { ...reader('-m -e -F'), when: { '-C --compile': WRITES } },
  'tr envsubst': FILTERS,
  tee: { does: WRITES, judge: copiesInput },
  'sort gsort': {
    ...reader('-k --key -t --field-separator -o --output -S -T'),
    when: { '--compress-program': RUNS_PROGRAM },
    judge: writesThrough('-o --output'),
  },
  'shuf sdiff': {
    ...reader('-n -i -w -o --output'),
    when: { '--diff-program': RUNS_PROGRAM },
    judge: writesThrough('-o --output'),
  },
  'base64 base32 basenc': { ...reader('-w --wrap -b -o --output'), judge: writesThrough('-o --output') },
  iconv: { ...reader('-f -t --from-code --to-code -o --output'), judge: writesThrough('-o --output') },
  xmllint: {
    ...reader('--xpath --schema --encode -o -output --output'),
    unbundled: true,
    when: { '--shell': EDITS },
    judge: writesThrough('-o -output --output'),
  },
  pandoc: {
    ...reader('-f --from -t --to -o --output'),
    when: { '-F --filter -L --lua-filter -d --defaults': RUNS_PROGRAM, '--extract-media --log': WRITES },
    judge: writesThrough('-o --output'),
  },
  uniq: { ...reader('-f -s -w'), judge: readsThenWrites },
  xxd: { ...reader('-c -cols -g -l -len -s -seek -o -n'), unbundled: true, judge: readsThenWrites },
  'json.tool': { ...reader('--indent'), judge: readsThenWrites },
  'sed gsed': { does: READS, valued: '-e --expression -f --file -l', attached: '-i -I', judge: judgeSed },
  'awk gawk mawk nawk': {
    does: READS,
    stops: true,
    valued: '-F -v -f -e -i -E --field-separator --assign --file --source --include',
    judge: judgeAwk,
  },
  'jq gojq jaq': {
    does: READS,
    valued: '-f --from-file -L --indent',
    paired: '--arg --argjson --slurpfile --rawfile',
    when: { '-i --in-place': EDITS },
    judge: queriesData,
  },
  'yq xq tomlq': {
    does: READS,
    valued: '-o --output-format -p --input-format -I --indent --from-file',
    paired: '--arg --argjson',
    when: { '-i --inplace --in-place': EDITS, '--split-exp': WRITES },
    judge: queriesYaml,
  },
  'csvlook csvcut csvstat csvjson': reader('-c -d'),
  'nm objdump readelf otool ldd size javap pdfinfo identify mdls': READS,
  'ffprobe mediainfo': { does: READS, unbundled: true, when: { '-o -report --LogFile': WRITES } },
  pdftotext: { does: WRITES, judge: (call) => (call.operands.at(-1)?.value === '-' ? { verdict: READS } : undefined) },
  plutil: { does: EDITS, unbundled: true, when: { '-p -lint': READS } },

  'grep egrep fgrep ggrep zgrep bzgrep xzgrep pcregrep pcre2grep': {
    does: SEARCHES,
    valued: `${SEARCH_OPTIONS} -d --directories -D --label`,
    judge: searches(recurses),
  },
  rg: {
    ...folderSearch(
      '-g --glob --iglob -t --type -T --type-not --type-add -r --replace -d --max-depth -M --max-columns -j --threads -E --encoding --color --colors --sort --sortr --max-filesize --ignore-file --engine',
    ),
    when: { '--pre --hostname-bin': RUNS_PROGRAM, '--files --type-list': LISTS },
  },
  'ugrep ug': {
    ...folderSearch('-g --glob -t -O -M'),
    when: { '--filter --pager --view': RUNS_PROGRAM, '--save-config': WRITES },
  },
  'ag ack': { ...folderSearch('-G --ignore --ignore-dir --depth'), when: { '--pager': RUNS_PROGRAM } },
  'ast-grep': {
    does: SEARCHES,
    stops: false,
    valued: '-p --pattern -r --rewrite --rule -l --lang',
    when: { '-U --update-all -i --interactive': EDITS },
    sub: { 'new test': WRITES },
  },
};
