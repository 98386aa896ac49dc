import { report } from '../errors.js';
import type { Status } from '../types/state.js';
import type { Command } from './commands.js';
import type { Effect, RequestEffect, SaveEffect } from './effect-types.js';
import { Files } from './files.js';
import { emptyState, type State } from './preview.js';
import { Tree } from './tree.js';

export interface Waiter {
  resolve(status: Status): void;
  reject(error: unknown): void;
}

export interface EffectRunner {
  run(effect: Effect): void;
  /** `closed` is set if the core will say no more of what was under way. */
  cancelAll(closed?: boolean): void;
}

/** One that `peeks` keeps nothing that is inside the state it is given, so the next reply need not copy that. */
export type Subscriber<Snapshot = State> = ((state: Snapshot) => void) & { peeks?: true };

export const peeking = <Snapshot>(subscriber: Subscriber<Snapshot>): Subscriber<Snapshot> =>
  Object.assign(subscriber, { peeks: true as const });

export const STATE_CHANGE: Effect = { do: 'emit', id: 0, name: 'stateChange' };

export const isStateChange = (effect: Effect): boolean => effect.do === 'emit' && effect.name === 'stateChange';

/** A change to the state has happened, a promise is to be settled, and a run is still to be ended at the server. */
const outlastsStop = (effect: Effect): boolean =>
  isStateChange(effect) || effect.do === 'settle' || (effect as RequestEffect).route === 'cancel';

/** Where the core's replies come out: the snapshot, and in turn its subscribers, the effects and the promises. */
export class Outlet {
  /** The state for a look that keeps nothing of what is inside it, as that may yet change in place. */
  peek: State = emptyState();
  /** Set when it has been read as a snapshot, until the next reply has copied what it changes. */
  isFrozen = true;
  readonly tree = new Tree();
  readonly files = new Files();
  /** Hears of each reply, before the app does. */
  observer?: (saved?: SaveEffect, command?: Command) => void;
  effects: Effect[] = [];
  /** Resolved once the agent is at rest. */
  waiters: Waiter[] = [];

  private readonly runner: EffectRunner;
  /** Replaced, never changed, so that a subscriber may come or go while they are being called. */
  private subscribers: readonly (() => void)[] = [];
  private notified?: State;
  private draining = false;

  constructor(runner: EffectRunner) {
    this.runner = runner;
  }

  /** The snapshot, which never changes again. */
  get state(): State {
    return this.freeze();
  }

  set state(state: State) {
    this.freeze();
    this.peek = state;
  }

  /** Turns all that has been peeked at into a snapshot. */
  freeze(): State {
    this.isFrozen = true;
    return this.peek;
  }

  subscribe(listener: Subscriber): () => void {
    let active = true;
    const subscriber = (): unknown => active && listener(listener.peeks ? this.peek : this.state);
    this.subscribers = [...this.subscribers, subscriber];
    return () => {
      active = false;
      this.subscribers = this.subscribers.filter((other) => other !== subscriber);
    };
  }

  get isQuiet(): boolean {
    return !this.draining && !this.effects.length;
  }

  /** Ends all that is under way or waits its turn. */
  cancel(closed?: boolean): void {
    this.effects = this.effects.filter(outlastsStop);
    this.runner.cancelAll(closed);
  }

  /** Holds subscribers and effects back during `work`, as a later command may cancel an effect. */
  batch(work: () => void): void {
    const { draining } = this;
    this.draining = true;
    try {
      work();
    } finally {
      this.draining = draining;
    }
  }

  /** Forgets the changes to the state that wait to be announced. */
  skipStateChanges(): void {
    this.effects = this.effects.filter((effect) => !isStateChange(effect));
  }

  /** The app's code may give commands from here. Those apply at once, and their effects join the queue. */
  flush(): void {
    const { status } = this.peek;
    if (this.waiters.length && status !== 'loading')
      for (const waiter of this.waiters.splice(0)) waiter.resolve(status);
    if (this.draining) return;
    this.draining = true;
    while (this.notified !== this.peek || this.effects.length) {
      if (this.notified === this.peek) {
        attempt(this.runEffect, this.effects.shift() as Effect);
      } else {
        this.notified = this.peek;
        for (const subscriber of this.subscribers) attempt(subscriber, undefined);
      }
    }
    this.draining = false;
  }

  private readonly runEffect = (effect: Effect): void => this.runner.run(effect);
}

function attempt<Argument>(work: (argument: Argument) => void, argument: Argument): void {
  try {
    work(argument);
  } catch (thrown) {
    report(thrown);
  }
}
