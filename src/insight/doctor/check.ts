/** One thing that `doctor` looked at. */
export interface Check {
  /** What was checked, such as `node` or `history`. */
  name: string;
  status: 'ok' | 'warning' | 'failed';
  detail: string;
  /** What the person can do about it. */
  fix?: string;
  /** The repair that `--fix` runs. It returns what it did, or throws. */
  repair?: () => string | Promise<string>;
}

export function passed(name: string, detail: string): Check {
  return { name, status: 'ok', detail };
}

export function warned(name: string, detail: string, fix: string): Check {
  return { name, status: 'warning', detail, fix };
}

export function failed(name: string, detail: string, fix: string, repair?: Check['repair']): Check {
  return { name, status: 'failed', detail, fix, repair };
}
