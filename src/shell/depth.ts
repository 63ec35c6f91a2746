const MAX_DEPTH = 32;

/** The reason given for a line past the limit. */
export const TOO_DEEP = `is nested deeper than ${MAX_DEPTH} levels`;

/** Goes one level down. Past the limit it throws a `RangeError`, which ends the analysis of the whole line. */
export function deeper(depth: number): number {
  if (depth >= MAX_DEPTH) throw new RangeError(TOO_DEEP);
  return depth + 1;
}
