export interface PatchLine {
  kind: 'file' | 'note' | 'hunk' | 'added' | 'removed' | 'same';
  text: string;
  /** The line's numbers in the old and the new file. */
  before?: number;
  after?: number;
}

const MAX_PATCH_CHARACTERS = 4_000_000;

const HUNK = /^@@ -(\d+)(?:,\d+)? \+(\d+)/;
const NOTE = /^(?:new file|deleted file|old mode|new mode|rename |GIT binary patch)/;
// Invisible characters could disguise code, so they are shown as code points.
const INVISIBLE = /(?!\t)[\p{Cc}\p{Bidi_Control}]/gu;

/** Reads a patch up to the size that a page can show. */
export async function readPatch(response: Response): Promise<{ lines: PatchLine[]; isCut: boolean }> {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let text = '';
  for (let chunk = await reader?.read(); chunk?.value !== undefined; chunk = await reader?.read()) {
    text += chunk.value;
    if (text.length > MAX_PATCH_CHARACTERS) await reader?.cancel();
  }
  return { lines: parsePatch(text), isCut: text.length > MAX_PATCH_CHARACTERS };
}

/** Parses a git patch into the lines to show, leaving out headers such as `index`. */
export function parsePatch(patch: string): PatchLine[] {
  let next: { before: number; after: number } | undefined;
  return patch.split(/\r?\n/).flatMap((raw): PatchLine | [] => {
    const line = raw.replace(INVISIBLE, (mark) => `<U+${mark.charCodeAt(0).toString(16).padStart(4, '0')}>`);
    const hunk = HUNK.exec(line);
    if (hunk) {
      next = { before: Number(hunk[1]), after: Number(hunk[2]) };
      return { kind: 'hunk', text: line };
    }
    if (line.startsWith('diff --git ')) {
      next = undefined;
      return { kind: 'file', text: fileName(line.slice('diff --git '.length)) };
    }
    if (next) return changeLine(line, next);
    return NOTE.test(line) ? { kind: 'note', text: line } : [];
  });
}

function changeLine(text: string, next: { before: number; after: number }): PatchLine | [] {
  if (text.startsWith('+')) return { kind: 'added', text, after: next.after++ };
  if (text.startsWith('-')) return { kind: 'removed', text, before: next.before++ };
  if (text.startsWith(' ')) return { kind: 'same', text, before: next.before++, after: next.after++ };
  return text ? { kind: 'note', text } : [];
}

/** Extracts NAME from `a/NAME b/NAME`. For a renamed file, both names are returned unchanged. */
function fileName(both: string): string {
  const [, quote, name] = /^("?)a\/(.*)\1 \1b\/\2\1$/.exec(both) ?? [];
  if (name === undefined) return both;
  if (!quote) return name;
  // Git writes each byte beyond ASCII in octal.
  return name.replace(/(?:\\[23]\d\d)+/g, (octal) => {
    const codes = octal.split('\\').slice(1);
    return new TextDecoder().decode(Uint8Array.from(codes, (code) => Number.parseInt(code, 8)));
  });
}
