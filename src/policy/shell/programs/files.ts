import { judgeCompressor, judgeTar } from '../judges/archives';
import { listsOperands, writesOperands } from '../judges/files';
import { judgeFd, judgeFind } from '../judges/find';
import type { Table } from '../model/program';
import { DELETES, EDITS, LISTS, READS, WRITES } from '../model/verdicts';

/** Programs that list, change, pack or unpack files. */
export const FILES: Table = {
  'ls gls dir vdir ll la': { does: LISTS, valued: '-I --ignore --hide', judge: listsOperands },
  'eza exa lsd': { does: LISTS, valued: '-L --level -I --ignore-glob -s --sort --depth', judge: listsOperands },
  'stat gstat': { does: LISTS, valued: '-c --format --printf -f', judge: listsOperands },
  du: { does: LISTS, valued: '-d --max-depth --exclude -B -t', judge: listsOperands },
  tree: { does: LISTS, valued: '-L -I -P -o --filelimit', when: { '-o -R': WRITES }, judge: listsOperands },
  'find gfind bfs': { does: LISTS, unbundled: true, stops: true, judge: judgeFind },
  'fd fdfind': { does: LISTS, stops: true, judge: judgeFd },
  'locate plocate mdfind dust namei getfacl lsattr zipinfo': LISTS,
  scc: { does: LISTS, when: { '-o --output --format-multi': WRITES } },
  'cloc tokei sloccount': { does: LISTS, when: { '--out --report-file --sql': WRITES } },
  xattr: { does: LISTS, when: { '-w -d -c': WRITES } },

  mkdir: { does: WRITES, valued: '-m --mode', judge: writesOperands },
  'touch truncate': { does: WRITES, valued: '-d --date -r --reference -s --size', judge: writesOperands },
  'cp mv': { does: WRITES, valued: '-t --target-directory -S --suffix', judge: writesOperands },
  'rm rmdir unlink': { does: DELETES, judge: writesOperands },
  'shred trash rimraf': DELETES,
  'ln install mktemp mkfifo dd split csplit rsync ditto sponge chmod chown chgrp chattr setfacl rename': WRITES,
  'patch ed ex vi vim nvim nano emacs sd dos2unix unix2dos apply_patch applypatch': EDITS,
  'convert magick mogrify ffmpeg sips dot': WRITES,
  zip: { does: WRITES, unbundled: true, when: { '-sf --show-files': LISTS } },

  'tar gtar bsdtar jar': { does: WRITES, judge: judgeTar },
  unzip: { does: WRITES, valued: '-d -x -P', when: { '-l -v -t -Z': LISTS, '-p -c': READS } },
  'gzip gunzip pigz bzip2 bunzip2 xz unxz zstd unzstd lz4 brotli': { does: WRITES, judge: judgeCompressor },
  '7z 7za 7zz unrar': { does: WRITES, sub: { 'l t': LISTS } },
};
