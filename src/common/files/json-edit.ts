// Edits a person's JSON file in place, so that every byte outside the edit stays as it is. jsonc-parser's own `modify`
// can't be used: it breaks a list that ends without white space, and edits the first of two equal keys where hosts
// read the last.
import { createScanner, type JSONPath, type Node, parseTree } from 'jsonc-parser';

/** How a file lays out its JSON. */
interface Layout {
  lineEnd: string;
  indent: string;
}

/** Sets one value of a valid JSON text, or removes it if `value` is `undefined`. Missing objects are created. */
export function editJson(text: string, path: JSONPath, value: unknown): string {
  // The parser rejects a byte-order mark. A space in its place keeps the offsets right.
  const root = parseTree(text.replace(/^\ufeff/, ' '), [], { allowTrailingComma: true });
  const layout = { lineEnd: text.includes('\r\n') ? '\r\n' : '\n', indent: /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ' };
  if (!root) return editJson(`${text.replace(/\S$/, `$&${layout.lineEnd}`)}{}${layout.lineEnd}`, path, value);
  let node = root;
  for (const [depth, step] of path.entries()) {
    const child = childOf(node, step);
    if (child) node = child;
    else if (value === undefined) return text;
    else if (node.type === 'object' || (node.type === 'array' && typeof step === 'number'))
      return append(text, node, step, nested(path.slice(depth + 1), value), layout);
    else return replace(text, node, nested(path.slice(depth), value), layout);
  }
  if (value !== undefined) return replace(text, node, value, layout);
  return remove(text, node.parent?.type === 'property' ? node.parent : node);
}

function childOf({ type, children = [] }: Node, step: string | number): Node | undefined {
  if (type === 'array') return children[Number(step)];
  return children.findLast((property) => property.children?.[0]?.value === step)?.children?.[1];
}

function nested(path: JSONPath, value: unknown): unknown {
  return path.reduceRight((inner, step) => (typeof step === 'number' ? [inner] : { [step]: inner }), value);
}

function replace(text: string, node: Node, value: unknown, layout: Layout): string {
  return splice(text, node.offset, endOf(node), render(value, marginAt(text, node.offset), layout));
}

function append(text: string, container: Node, key: string | number, value: unknown, layout: Layout): string {
  const label = container.type === 'object' ? `${JSON.stringify(key)}: ` : '';
  const last = container.children?.at(-1);
  const onOwnLine = (margin: string): string => layout.lineEnd + margin + label + render(value, margin, layout);
  if (!last) {
    const margin = marginAt(text, container.offset);
    const closing = container.length === '{}'.length ? layout.lineEnd + margin : '';
    return splice(text, container.offset + 1, container.offset + 1, onOwnLine(margin + layout.indent) + closing);
  }
  const hasLines = text.slice(container.offset, last.offset).includes('\n');
  const entry = hasLines ? onOwnLine(marginAt(text, last.offset)) : ` ${label}${JSON.stringify(value)}`;
  return splice(text, endOf(last), endOf(last), `,${entry}`);
}

/** Removes an entry with one of the commas beside it. Comments around it stay. */
function remove(text: string, entry: Node): string {
  const siblings = entry.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(entry) - 1];
  const commaAfter = commaFrom(text, endOf(entry));
  const commaBefore = previous && commaFrom(text, endOf(previous));
  const rest = commaAfter === undefined ? text : splice(text, commaAfter, commaAfter + 1, '');
  const before = rest.slice(0, entry.offset);
  const after = rest.slice(endOf(entry));
  // The line break before the entry may end a `//` comment, so it is removed only if another one follows the entry.
  const edited = (/^[ \t]*\r?\n/.test(after) ? before.trimEnd() : before.replace(/ $/, '')) + after;
  return commaAfter === undefined && commaBefore ? splice(edited, commaBefore, commaBefore + 1, '') : edited;
}

/** The position of the next token, if that is a comma. */
function commaFrom(text: string, offset: number): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(offset);
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

function render(value: unknown, margin: string, { lineEnd, indent }: Layout): string {
  return JSON.stringify(value, undefined, indent).replaceAll('\n', lineEnd + margin);
}

/** The white space at the start of the line that holds `offset`. */
function marginAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1))?.[0] ?? '';
}

function endOf({ offset, length }: Node): number {
  return offset + length;
}

function splice(text: string, start: number, end: number, inserted: string): string {
  return text.slice(0, start) + inserted + text.slice(end);
}
