import type { Command } from '../agent/commands.js';
import type { SaveEffect } from '../agent/effect-types.js';
import type { Session } from '../agent/session.js';
import type { Engine } from '../engine/engine.js';
import type { AgentError } from '../types/state.js';
import type { ThreadStorage } from '../types/storage.js';
import { Keeper } from './keeper.js';

/** As `Promise.all`, but a failure waits for the other jobs too. */
export async function allDone(jobs: (Promise<unknown> | undefined)[]): Promise<void> {
  await Promise.all(jobs.map((job) => job?.catch(() => {})));
  await Promise.all(jobs);
}

/** By storage and thread, the last writes of agents that have just closed, which the next one to open it waits for. */
const lastWrites = new WeakMap<ThreadStorage, Map<string, Promise<unknown>>>();

/** Ties an agent to a storage, with a keeper for each thread that the agent opens. */
export class Persistence {
  keeper?: Keeper;
  /** Waits for what others in this page have begun on a thread, before it is read. */
  waitFor?: (id: string) => Promise<unknown>;

  private readonly storage: ThreadStorage;
  private readonly engine: Engine;
  private readonly session: Session;
  /** Those of earlier threads that have not stored everything yet. */
  private readonly finishing = new Set<Keeper>();
  private stopListening?: () => void;

  constructor(storage: ThreadStorage, engine: Engine, session: Session) {
    this.storage = storage;
    this.engine = engine;
    this.session = session;
    session.sourceOf = (id) => {
      // One that has seen the initial data has stored none of it.
      if (this.keeper?.replica.id === id) this.keeper = undefined;
      const keeper = this.keeperOf(id);
      const earlier = this.keepersOf(id).filter((each) => each !== keeper);
      const others = (): unknown[] => [this.waitFor?.(id), lastWrites.get(storage)?.get(id)];
      return () => keeper.load(() => Promise.all([...others(), ...earlier.map((each) => this.finish(each))]));
    };
    session.awaitStored();
    session.outlet.observer = this.observe;
  }

  /** Hears of other tabs and of the page being hidden, until `pause`. */
  listen(): void {
    if (this.stopListening) return;
    const stops = [
      this.storage.subscribe?.((id, revision) => {
        if (id === this.keeper?.replica.id) this.keeper.hear(revision);
      }),
      this.engine.platform.onHide(() => {
        if (!this.storage.subscribe) this.keeper?.hear();
        this.flush().catch(() => {});
      }),
    ];
    this.stopListening = () => {
      for (const stop of stops) stop?.();
    };
    if (this.keeper?.replica.draft.state) this.keeper.hear();
  }

  pause(): void {
    this.stopListening?.();
    this.stopListening = undefined;
    const written = this.flush().catch(() => {});
    const writes = lastWrites.get(this.storage) ?? new Map();
    lastWrites.set(this.storage, writes);
    for (const keeper of [this.keeper, ...this.finishing]) {
      if (!keeper?.wanted) continue;
      const { id } = keeper.replica;
      const all = Promise.all([writes.get(id), written]).then(
        (): unknown => writes.get(id) === all && writes.delete(id),
      );
      writes.set(id, all);
    }
  }

  flush(): Promise<void> {
    return allDone([this.keeper?.sync(), ...Array.from(this.finishing, (keeper) => this.finish(keeper))]);
  }

  /** Whether the app has given commands that wait for the thread to open. */
  get isOwed(): boolean {
    return this.session.isOwed;
  }

  get error(): AgentError | null {
    return this.session.outlet.state.storageError;
  }

  keepersOf(id: string): Keeper[] {
    return [this.keeper, ...this.finishing].filter((keeper): keeper is Keeper => keeper?.replica.id === id);
  }

  private async finish(keeper: Keeper): Promise<void> {
    await keeper.sync();
    this.finishing.delete(keeper);
  }

  private readonly observe = (saved?: SaveEffect, command?: Command): void => {
    const { peek: state, tree } = this.session.outlet;
    this.keeperOf(state.threadId).note(tree.real(state), saved, command);
  };

  private keeperOf(id: string): Keeper {
    const left = this.keeper;
    if (left?.replica.id === id) return left;
    if (left) {
      this.finishing.add(left);
      left.end();
      this.finish(left).catch(() => {});
    }
    this.keeper = new Keeper(id, this.storage, this.engine, this.session, this.showFailure);
    return this.keeper;
  }

  private readonly showFailure = (): void => {
    const { outlet } = this.session;
    const message = [this.keeper, ...this.finishing].find((keeper) => keeper?.failure)?.failure?.message;
    outlet.state = { ...outlet.state, storageError: message ? { message, kind: 'storage', retryable: true } : null };
    outlet.flush();
  };
}
