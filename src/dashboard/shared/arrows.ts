const DIRECTIONS: Record<string, [x: number, y: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};
// Sideways distance counts double, so that an element straight ahead wins over a nearer one off to the side.
const SIDEWAYS_WEIGHT = 2;

/** Moves the focus among a container's `data-stop` elements with the arrow keys (by screen position), Home and End. */
export function moveFocus(event: KeyboardEvent): void {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const stops = [...(event.currentTarget as HTMLElement).querySelectorAll<HTMLElement>('[data-stop]')];
  const direction = DIRECTIONS[event.key];
  const ends: Record<string, HTMLElement | undefined> = { Home: stops[0], End: stops.at(-1) };
  const next = direction ? nearest(event.target as HTMLElement, stops, direction) : ends[event.key];
  if (!next) return;
  event.preventDefault();
  next.focus();
}

function nearest(from: HTMLElement, stops: HTMLElement[], [x, y]: [number, number]): HTMLElement | undefined {
  const here = from.getBoundingClientRect();
  const distances = stops.map((stop) => {
    const there = stop.getBoundingClientRect();
    const across = { 1: there.left - here.right, [-1]: here.left - there.right };
    const along = { 1: there.top - here.bottom, [-1]: here.top - there.bottom };
    const ahead = x ? across[x as 1 | -1] : along[y as 1 | -1];
    const aside = Math.max(0, ...Object.values(x ? along : across));
    return ahead < -1 ? Number.POSITIVE_INFINITY : ahead + SIDEWAYS_WEIGHT * aside;
  });
  const least = distances.reduce((a, b) => Math.min(a, b));
  return Number.isFinite(least) ? stops[distances.indexOf(least)] : undefined;
}
