/** Text reads as smoothly at 30 updates a second, and most of an update's cost is the browser's frame. */
export const INTERVAL: number = 33;
