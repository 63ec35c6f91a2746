import type { TaskInput } from '../../../contract/submission';

const HEADING = /^[\s#*_]*sub-?\s?tasks[*_]*:[\s*_]*$/i;
const ITEM = /^(\s*)\d{1,4}[.)]\s+(\S.*)$/s;
const FENCE = /^\s*(`{3,}|~{3,})([^`]*)$/;
const ENDS_LEAD_IN = /^\s*(?:#|[-*+]\s)/;
const DELEGATE_NOTE = '(delegate to sub-orchestrator)';
const DIRECT_NOTE = '(direct task)';

interface Line {
  line: string;
  isCode: boolean;
}

/** The tasks in the numbered list under a request's `Sub-tasks:` line, if any. Indented lines belong to their item. */
export function subTasksOf(request: string): TaskInput[] | undefined {
  const lines = request.split(/\r\n?|\n/).map((line) => line.replaceAll('\t', '    ').trimEnd());
  const marked = withFences(lines);
  const heading = marked.findIndex(({ line, isCode }) => !isCode && HEADING.test(line));
  const items = heading < 0 ? [] : listItems(withoutLeadIn(marked.slice(heading + 1)));
  return items.length > 0 ? items.map(toTask) : undefined;
}

// Marks the lines inside code fences. A fence that is never closed counts as ordinary text.
function withFences(lines: string[]): Line[] {
  const marked = lines.map((line) => ({ line, isCode: false }));
  let open: { index: number; fence: string } | undefined;
  for (const [index, line] of lines.entries()) {
    const [, fence, rest] = FENCE.exec(line) ?? [];
    if (!open) open = fence ? { index, fence } : undefined;
    else if (fence?.startsWith(open.fence) && !rest) {
      for (const each of marked.slice(open.index, index + 1)) each.isCode = true;
      open = undefined;
    }
  }
  return marked;
}

// Skips sentences before the numbered list. If a bullet or a heading comes first, there is no list.
function withoutLeadIn(lines: Line[]): Line[] {
  const start = lines.findIndex(({ line, isCode }) => !isCode && (ITEM.test(line) || ENDS_LEAD_IN.test(line)));
  return ITEM.test(lines[start]?.line ?? '') ? lines.slice(start) : [];
}

function listItems(lines: Line[]): string[][] {
  const items: string[][] = [];
  let listIndent: number | undefined;
  let previous = '';
  for (const { line, isCode } of lines) {
    const indent = line.length - line.trimStart().length;
    const [, , start] = (!isCode && ITEM.exec(line)) || [];
    // One extra space only aligns numbers, such as 9 and 10, and is not nesting.
    const isNested = listIndent !== undefined && indent > listIndent + 1;
    if (start !== undefined && !isNested) {
      listIndent ??= indent;
      items.push([start]);
    } else if (line === '' || isCode || isNested || previous !== '') {
      items.at(-1)?.push(line);
    } else {
      break;
    }
    previous = line;
  }
  return items;
}

// A note such as `(direct task)` may end the item's first line or, if the item is wrapped, its last line.
function toTask(lines: string[]): TaskInput {
  const [first = '', ...rest] = lines;
  const isDelegated = [first, lines.join('\n').trim()].some((text) => withoutNote(text, DELEGATE_NOTE) !== text);
  const note = isDelegated ? DELEGATE_NOTE : DIRECT_NOTE;
  const bare = withoutNote(first, note);
  const whole = [bare, ...rest].join('\n').trim();
  const prompt = (bare === first ? withoutNote(whole, note) : whole) || first;
  return isDelegated ? { prompt, delegate: true } : { prompt };
}

function withoutNote(text: string, note: string): string {
  const body = text.endsWith('.') ? text.slice(0, -1) : text;
  return body.toLowerCase().endsWith(note) ? body.slice(0, -note.length).trimEnd() : text;
}
