import { type Command, type ImportThreadCommand, originOf } from '../agent/commands.js';
import type { SaveEffect } from '../agent/effect-types.js';
import type { State } from '../agent/preview.js';
import type { Session } from '../agent/session.js';
import type { Engine } from '../engine/engine.js';
import { messageOf, StorageFailure } from '../errors.js';
import type { ThreadStorage } from '../types/storage.js';
import { isHandlerRunning, withWrite } from './heads.js';
import { CLAIM } from './records.js';
import { Replica } from './replica.js';

/** Milliseconds between the saves of a streaming answer, so that one that is under way has less than a second to catch up. */
const STREAMING_GAP = 800;
const LONGEST_RETRY_GAP = 30_000;

/** Decides when one thread of one agent is read and written. */
export class Keeper {
  readonly replica: Replica;
  /** Cleared once the agent has gone to another thread. What it had changed is still stored. */
  current = true;
  failure?: StorageFailure;

  private readonly session: Session;
  private readonly onFailure: () => void;
  /** A thread is not stored until it differs from its initial data. */
  wanted = false;
  /** Set when the storage may hold more than the replica. */
  private behind = false;
  /** Set for good if the core refuses what another tab has stored. */
  private broken?: StorageFailure;
  private loading?: Promise<ImportThreadCommand | undefined>;
  /** The latest sync, which never rejects, and the one that has been asked for and has not begun. */
  private latest: Promise<void> = Promise.resolve();
  private next?: Promise<void>;
  private discarded = false;
  private timer?: ReturnType<typeof setTimeout>;
  /** How often the timer has tried again. The failures of a burst of changes do not lengthen its gap. */
  private retries = 0;
  private readonly claims = new Map<string, { onTaken(): void; refusal?: string }>();

  constructor(id: string, storage: ThreadStorage, engine: Engine, session: Session, onFailure: () => void) {
    this.replica = new Replica(id, storage, engine, session.outlet);
    this.session = session;
    this.onFailure = onFailure;
  }

  /** `after` waits for the last write of a keeper that had this thread before. */
  load(after?: () => Promise<unknown>): Promise<ImportThreadCommand | undefined> {
    const { replica } = this;
    const read = async (): Promise<ImportThreadCommand | undefined> => {
      try {
        await after?.();
        await replica.pull();
        return replica.foreign.size ? replica.opening() : undefined;
      } catch (cause) {
        this.loading = undefined;
        throw asFailure(cause, `The thread "${replica.id}" could not be read`);
      }
    };
    this.loading ??= read();
    return this.loading;
  }

  /** Takes each reply of the core. */
  note(state: State, saved?: SaveEffect, command?: Command): void {
    const { replica } = this;
    const { draft } = replica;
    const before = draft.state;
    draft.state = state;
    if (saved) draft.note(saved);
    if (command?.do === 'setAgentState' && !isHandlerRunning(state.messages))
      draft.written = withWrite(draft.written, command.path as string[]);
    const origin = originOf(command);
    if (origin === 'storage') {
      replica.opened();
      this.wanted = true;
    }
    if (origin === 'storage' || origin === 'options' || command?.do === 'reset') {
      if (this.behind) this.syncSoon();
    } else if (saved || state !== before) {
      replica.replaces ||= command?.do === 'importThread' && !command.from;
      this.wanted = true;
      if (state.status !== 'loading' || command?.do === 'send' || before?.status !== 'loading') this.syncSoon();
      else this.timer ??= setTimeout(this.syncSoon, STREAMING_GAP);
    }
  }

  /** Takes word of a write or a removal by anyone. */
  hear(revision?: number): void {
    if (revision && (revision === this.replica.revision || revision === this.replica.writing)) return;
    this.behind = true;
    this.syncSoon();
  }

  /** Resolves once it is stored that the handler starts. If another tab has been first, `onTaken` is called before that. */
  async claim(key: string, onTaken: () => void): Promise<void> {
    const claim: { onTaken(): void; refusal?: string } = { onTaken };
    this.claims.set(CLAIM + key, claim);
    await this.sync().catch((cause) => {
      claim.refusal = messageOf(cause);
    });
    this.claims.delete(CLAIM + key);
    if (claim.refusal) throw new Error(`The tool did not run, as its start could not be stored. ${claim.refusal}`);
  }

  /** Notes that the agent has gone to another thread. */
  end(): void {
    this.replica.draft.collect();
    this.current = false;
  }

  /** Stores nothing more, as the thread is being removed. Resolves once no write is under way. */
  discard(): Promise<void> {
    this.discarded = true;
    return this.sync();
  }

  readonly syncSoon = (): void => void this.sync().catch(() => {});

  /** Resolves once all that has changed so far is stored. The commands of one tick are stored together. */
  sync(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (!this.next) {
      this.next = this.latest.then(() => this.syncNow());
      this.latest = this.next.catch(() => {});
    }
    return this.next;
  }

  private get hasUnsaved(): boolean {
    const { draft } = this.replica;
    if (this.current) draft.collect();
    return this.wanted && !this.discarded && draft.unsaved.size > 0;
  }

  private async syncNow(): Promise<void> {
    const { replica } = this;
    let failure: StorageFailure | undefined;
    this.next = undefined;
    try {
      if (!replica.draft.state || this.discarded || !(this.current || this.hasUnsaved)) return;
      if (this.broken) throw this.broken;
      for (;;) {
        if (this.behind) {
          this.behind = false;
          await replica.pull();
        }
        this.giveUpTakenClaims();
        // With the thread went the record of which calls have run, so none that waits may be stored as open again.
        if (replica.removed && this.current && this.hasUnsaved) this.session.write({ do: 'closeApprovals' });
        if (!this.hasUnsaved || (await replica.push())) break;
        this.behind = true;
      }
      this.showForeign();
    } catch (cause) {
      this.behind = true;
      failure = asFailure(cause, `The thread "${replica.id}" could not be saved`);
      throw failure;
    } finally {
      this.conclude(failure);
    }
  }

  private giveUpTakenClaims(): void {
    const { foreign, removed } = this.replica;
    for (const [key, claim] of this.claims) {
      if (foreign.get(key)) claim.onTaken();
      else if (removed) claim.refusal = 'The thread has been removed in another tab.';
    }
  }

  /** A run is not disturbed. Its end is a change, after which this is called again. */
  private showForeign(): void {
    const { replica, session } = this;
    const isAtRest = this.current && session.outlet.state.status !== 'loading' && !session.detached;
    if (!replica.foreign.size || !isAtRest || this.hasUnsaved) return;
    try {
      session.write(session.outlet.tree.withHeaders(replica.opening()));
    } catch (cause) {
      this.broken = asFailure(cause, `The changes that another tab made to "${replica.id}" cannot be opened`);
      throw this.broken;
    }
  }

  private conclude(failure?: StorageFailure): void {
    if (!failure) this.retries = 0;
    if (failure && !this.broken && !this.next && !this.session.detached) {
      const retry = (): void => {
        this.retries++;
        this.syncSoon();
      };
      this.timer ??= setTimeout(retry, Math.min(1000 * 2 ** this.retries, LONGEST_RETRY_GAP));
    }
    if (failure?.message !== this.failure?.message) {
      this.failure = failure;
      this.onFailure();
    }
  }
}

export function asFailure(cause: unknown, what: string): StorageFailure {
  return cause instanceof StorageFailure ? cause : new StorageFailure(`${what}: ${messageOf(cause)}`);
}
