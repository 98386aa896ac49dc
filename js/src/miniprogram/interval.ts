/** Takes the place of views/interval.ts. Each update is a `setData`, of which WeChat wants at most 20 a second. */
export const INTERVAL: number = 100;
