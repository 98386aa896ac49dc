import { INTERVAL } from './interval.js';

// One timer serves every view, so that they render together.
const waiting = new Set<() => void>();
let timer: ReturnType<typeof setTimeout> | undefined;
let last = 0;

function flush(): void {
  clearTimeout(timer);
  timer = undefined;
  last = Date.now();
  for (const show of waiting) {
    waiting.delete(show);
    show();
  }
}

/** Calls `show` once the interval since the last update has passed, or else now, with all that wait. */
export function pace(show: () => void, now?: boolean): void {
  waiting.add(show);
  if (now) flush();
  else timer ??= setTimeout(flush, INTERVAL - Math.min(Math.abs(Date.now() - last), INTERVAL));
}
