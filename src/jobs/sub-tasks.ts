import type { TaskInput } from './submission';

const HEADING = /^[\s#*_]*sub-?\s?tasks[*_]*:[\s*_]*$/i;
const ITEM = /^(\s*)\d{1,4}[.)]\s+(\S.*)$/;
const DELEGATE_NOTE = '(delegate to sub-orchestrator)';
const DIRECT_NOTE = '(direct task)';

/** The numbered list under a request's `Sub-tasks:` line, if it has one. Deeper lines belong to their item. */
export function subTasksOf(request: string): TaskInput[] | undefined {
  const lines = request.split(/\r\n?|\n/).map((line) => line.replaceAll('\t', '    ').trimEnd());
  const heading = lines.findIndex((line) => HEADING.test(line));
  const items = heading < 0 ? [] : listItems(lines.slice(heading + 1));
  return items.length > 0 ? items.map(toTask) : undefined;
}

function listItems(lines: string[]): string[][] {
  const items: string[][] = [];
  let listIndent: number | undefined;
  let previous = '';
  for (const line of lines) {
    const indent = line.length - line.trimStart().length;
    const [, , start] = ITEM.exec(line) ?? [];
    // One space more is how numbers are lined up, not nesting.
    const isNested = listIndent !== undefined && indent > listIndent + 1;
    if (start !== undefined && !isNested) {
      listIndent ??= indent;
      items.push([start]);
    } else if (line === '' || isNested || previous !== '') {
      items.at(-1)?.push(line);
    } else {
      break;
    }
    previous = line;
  }
  return items;
}

// The note may end the item's first line or, where the item is wrapped, its last.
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
