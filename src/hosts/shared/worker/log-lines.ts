const MAX_SHOWN = 4000;

// Cut at a line's or word's end: half a secret would no longer be recognised and masked.
function shortened(text: string): string {
  if (text.length <= MAX_SHOWN) return text;
  const start = text.slice(0, MAX_SHOWN);
  return `${start.slice(0, Math.max(start.lastIndexOf(' '), start.lastIndexOf('\n'), 0))} …`;
}

/** How an agent's tool call shows in its log. */
export function toolCallLine(tool: string, input: unknown): string {
  return `> ${tool} ${shortened(JSON.stringify(input ?? {}))}\n`;
}

export function toolResultLine(text: string, isError: boolean): string {
  return `${isError ? '! ' : '< '}${shortened(text).trimEnd()}\n`;
}
