// Five seconds after the app is hidden, WeChat ends its requests and lets no other start. What would only fail waits.

declare const wx: {
  onAppHide?(listener: () => void): void;
  onAppShow?(listener: () => void): void;
};

const GRACE = 5000;

/** When the app lost, or will lose, its network. */
let cutOffAt = Number.POSITIVE_INFINITY;
let watching = false;
const waiting: (() => void)[] = [];

/** They are called when the app shows again, before whatever has waited for that. */
export const onReturn = new Set<() => void>();

export function watchBackground(): void {
  if (watching) return;
  watching = true;
  wx.onAppHide?.(() => {
    cutOffAt = Math.min(cutOffAt, Date.now() + GRACE);
  });
  wx.onAppShow?.(() => {
    for (const listener of Array.from(onReturn)) listener();
    cutOffAt = Number.POSITIVE_INFINITY;
    for (const act of waiting.splice(0)) act();
  });
}

/** Notes that WeChat has ended a request for the background, which it may tell only once the app shows again. */
export function noteCutOff(): void {
  if (Number.isFinite(cutOffAt)) cutOffAt = 0;
}

/** Acts now, or else when the app has its network again. */
export function whenOnline(act: () => void): void {
  if (Date.now() < cutOffAt) act();
  else waiting.push(act);
}
