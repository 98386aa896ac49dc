import { report } from '../errors.js';
import { callsBetween } from './calls.js';
import { sizeOf } from './size.js';
import { type Fields, viewOf } from './view.js';

/** Milliseconds between calls. WeChat's audit allows 20 a second, and timers may fire a little early. */
const GAP = 55;
/** A text that grows is sent whole each time. So it waits a millisecond for this many bytes, up to `LONGEST_WAIT`. */
const BYTES_A_MILLISECOND = 32;
const LONGEST_WAIT = 2000;
const GROWING = /\.(text|reason|content|rawArgs|args)$/;

export interface DataHolder {
  setData(data: Fields): void;
}

/** Keeps one key of a component's data equal to the newest snapshot, at a pace that WeChat accepts. */
export class Mirror {
  /** The last snapshot that the data has shown whole. */
  shown: object;

  private readonly holder: DataHolder;
  private readonly key: string;
  private readonly getState: () => object;
  private readonly formatted: (state: object) => object;
  /** The snapshot that the data will show once `calls` are made. They are finished before a newer one is taken. */
  private target: object;
  private calls: Fields[] = [];
  private running = false;
  private resting = false;
  /** The milliseconds of rest since the last call. */
  private rested = 0;
  private waitingForTarget: (() => void)[] = [];
  private waitingForNewer: (() => void)[] = [];

  /** `initial` is what the data holds under `key` at first. The mirror starts paused. */
  constructor(
    holder: DataHolder,
    key: string,
    initial: object,
    getState: () => object,
    formatted = (state: object) => state,
  ) {
    this.formatted = formatted;
    this.holder = holder;
    this.key = key;
    this.target = this.shown = initial;
    this.getState = getState;
  }

  resume(): void {
    this.running = true;
    this.update();
  }

  pause(): void {
    this.running = false;
    release(this.waitingForTarget);
    release(this.waitingForNewer);
  }

  /** Resolves once the data shows the state as it is now, or the mirror is paused. */
  caughtUp(): Promise<void> {
    return new Promise((resolve) => {
      if (!this.running || (this.target === this.getState() && !this.calls.length)) return resolve();
      this.waitingForNewer.push(resolve);
      this.update();
    });
  }

  /** Makes the next call, now or as soon as one is allowed. */
  update(): void {
    if (!this.running || this.resting) return;
    try {
      if (!this.calls.length) this.aim(this.getState());
      const call = this.calls.shift();
      if (call) this.send(call);
    } catch (thrown) {
      report(thrown);
    }
    if (this.calls.length) return;
    this.shown = this.target;
    release(this.waitingForTarget);
  }

  private aim(state: object): void {
    const [from, to] = [this.target, state].map((whole) => viewOf(this.formatted(whole)));
    let calls = callsBetween(this.key, from, to);
    if (to.status === 'loading' && !this.waitingForNewer.length && this.rested < waitFor(calls)) {
      this.rest();
      return;
    }
    if (calls.length > 1 && from.threadId !== to.threadId && from.threadId) {
      // The old thread goes in the call that brings the new id, so that no render shows a mix.
      const empty = emptied(to);
      calls = [...callsBetween(this.key, from, empty), ...callsBetween(this.key, empty, to)];
    }
    this.waitingForTarget.push(...this.waitingForNewer.splice(0));
    this.calls = calls;
    this.target = state;
  }

  private rest(): void {
    this.resting = true;
    setTimeout(() => {
      this.resting = false;
      this.rested += GAP;
      this.update();
    }, GAP);
  }

  private send(call: Fields): void {
    // First, as an observer may change the state from inside setData.
    this.rest();
    this.rested = 0;
    // A copy, as glass-easel keeps what it is given and writes later paths into it.
    this.holder.setData(JSON.parse(JSON.stringify(call)));
  }
}

/** Nothing waits but text that grows. */
function waitFor(calls: Fields[]): number {
  const onlyGrows = calls.length && calls.every((call) => Object.keys(call).every((path) => GROWING.test(path)));
  return onlyGrows ? Math.min(sizeOf(calls) / BYTES_A_MILLISECOND, LONGEST_WAIT) : 0;
}

function emptied(state: Fields): Fields {
  const empty: Fields = {
    ...state,
    status: 'idle',
    assistantStatus: 'idle',
    canRetry: false,
    runId: '',
    hasOlder: false,
    error: null,
    agentState: {},
  };
  for (const name in state) if (Array.isArray(empty[name])) empty[name] = [];
  return empty;
}

function release(waiting: (() => void)[]): void {
  for (const resolve of waiting.splice(0)) resolve();
}
