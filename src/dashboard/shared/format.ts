import prettyMilliseconds from 'pretty-ms';

const PRECISE_SECONDS = 10;
const PRECISE_USD = 0.1;

export function number(value: number): string {
  return value.toLocaleString('en', { maximumFractionDigits: 1 });
}

export function count(value: number, noun: string): string {
  return `${number(value)} ${noun}${value === 1 ? '' : 's'}`;
}

export function duration(seconds: number): string {
  const secondsDecimalDigits = seconds < PRECISE_SECONDS ? 1 : 0;
  return prettyMilliseconds(Math.round(seconds * 1000), { secondsDecimalDigits, unitCount: 2 });
}

export function dollars(value: number): string {
  return `$${value.toFixed(value > 0 && value < PRECISE_USD ? 3 : 2)}`;
}

/** The time of day, with the date unless it is today. */
export function clockTime(time: string, second?: '2-digit'): string {
  const date = new Date(time);
  const isToday = date.toDateString() === new Date().toDateString();
  const day = isToday ? {} : ({ month: 'short', day: 'numeric' } as const);
  return date.toLocaleString(undefined, { ...day, hour: '2-digit', minute: '2-digit', second, hourCycle: 'h23' });
}

export function folderName(path: string): string {
  return path.split('/').at(-1) || path;
}

/** A title without the list of sub-tasks that follows it, which the chart shows anyway. */
export function headline({ title }: { title: string }): string {
  return title.replace(/(?<=\S) [#*_ ]*sub-?tasks[*_]*:.*/i, '');
}
