const MINUTE_MS = 60_000;

/** A time on the person's clock, as `2027-01-31 09:05:00`. */
export function localTime(time: number): string {
  const shifted = new Date(time - new Date(time).getTimezoneOffset() * MINUTE_MS);
  return shifted.toISOString().replace(/T(.*)\..*/, ' $1');
}
