import type { Replies } from '../driver/replies.js';
import { COMMAND, DISPOSE, IMPORT, NO_BYTES, PANICKED, REFUSED, type Reply } from '../engine/abi.js';
import type { Engine } from '../engine/engine.js';
import type { Sleeper } from '../engine/room.js';
import { messageOf, StorageFailure } from '../errors.js';
import type { Endpoint } from '../types/endpoint.js';
import type { AgentError, Status } from '../types/state.js';
import { Backlog } from './backlog.js';
import { type Command, type ImportThreadCommand, type Opening, opensThread, originOf } from './commands.js';
import type { Effects } from './effects.js';
import { Outlet, type Waiter } from './outlet.js';
import { emptyState, type State } from './preview.js';

/** Gives the command that opens a thread as it is stored, or nothing if it is not. */
export type Source = () => Promise<ImportThreadCommand | undefined>;

class Refusal extends Error {}

/** What an agent weighs in the engine before it holds anything. */
const EMPTY_WEIGHT = 2048;

/**
 * One agent's line to the core. It is closed at first, and commands go to the backlog. `attach` or a run opens it,
 * once the engine and the stored thread are there. A crash closes it and opens it again; sleep closes it until its
 * next command, and `detach` until the next `attach`.
 */
export class Session implements Sleeper {
  readonly outlet: Outlet;
  /** Set when the core's configuration may be out of date. */
  stale = true;
  weight = 0;
  /** The agent's id in the engine, or 0 while the session is closed. */
  id = 0;
  /** Set until what stores the thread has been loaded. */
  loadStore?: () => Promise<void>;
  /** Set by that. It is asked for each thread that the options name. */
  sourceOf?: (threadId: string) => Source;

  private readonly engine: Engine;
  private readonly host: Effects;
  private replies!: Replies;
  private readonly backlog: Backlog;
  private opening: Opening;
  /** Set until the stored thread is open. */
  private source?: Source;
  private attaching?: Promise<void>;
  private stopAttaching?: () => void;
  private closedBy?: 'sleep' | 'detach' | 'failure' | 'crash';
  private configured = '';
  private misconfigured?: unknown;

  constructor(host: Effects, opening: Opening) {
    this.engine = host.engine;
    this.host = host;
    this.opening = opening;
    this.outlet = new Outlet(host);
    this.backlog = new Backlog(this.outlet);
    this.backlog.show(opening);
    this.outlet.flush();
  }

  get detached(): boolean {
    return this.closedBy === 'detach';
  }

  /** Whether changes wait for the thread to open. */
  get isOwed(): boolean {
    return this.backlog.changesThread;
  }

  /** Makes the thread that shows wait for its stored records. */
  awaitStored(): void {
    const threadId = threadOf(this.opening);
    this.source = threadId ? this.sourceOf?.(threadId) : undefined;
  }

  /** A failure shows in the state, so nobody has to await this. The next attach tries again. */
  attach(after?: Promise<void>): Promise<void> {
    if (this.detached) this.closedBy = undefined;
    if (this.attaching) return this.attaching;
    const earlier = this.stopAttaching;
    const attempt = new Promise<void>((resolve, reject) => {
      this.stopAttaching = resolve;
      this.loadAndOpen(after).then(resolve, reject);
    });
    attempt.then(earlier, () => {
      earlier?.();
      if (this.attaching === attempt) this.attaching = undefined;
    });
    this.attaching = attempt;
    return attempt;
  }

  /** `forGood` spares the work of keeping what the next `attach` would need. */
  detach(forGood = false): void {
    this.outlet.batch(() => {
      if (this.outlet.state.status === 'loading') this.write({ do: 'stop', disconnects: true });
      if (forGood && this.id) {
        this.call(DISPOSE, NO_BYTES);
        this.close();
      } else this.leave();
      this.closedBy = 'detach';
    });
    this.stopAttaching?.();
    this.attaching = undefined;
    this.outlet.flush();
  }

  sleep(): void {
    if (this.outlet.state.status === 'loading' || !this.outlet.isQuiet || this.host.runner?.isWorking()) return;
    if (this.leave()) this.closedBy = 'sleep';
  }

  /** Opens a session that sleeps. The app cannot tell it from one that was open. */
  wake(): void {
    if (this.closedBy === 'sleep') void this.loadAndOpen().catch(() => {});
  }

  /** Gives a command that may start a run, and resolves once the agent is at rest. */
  run(command: Command): Promise<Status> {
    return new Promise((resolve, reject) => {
      if (this.detached) return resolve('stopped');
      // The app may have changed in place what requests carry of its options.
      const { context, forwardedProps } = this.host.settings.options;
      this.stale ||= !!(context || forwardedProps);
      this.write(command, { resolve, reject });
      if (!this.id && !this.detached) void this.loadAndOpen().catch(() => {});
    });
  }

  /** Gives a command, or adds it to the backlog. Throws if the core refuses it. */
  write(command: Command, waiter?: Waiter): void {
    const { outlet } = this;
    this.wake();
    const used = new Set<string>();
    const hidden = this.id ? this.prepare(command, used) : command;
    const objection = this.configure();
    if (!this.id) {
      this.postpone(command, waiter);
      return;
    }
    if (objection && waiter) throw objection;
    this.engine.room.use(this);
    const isText = command.do === 'importThread' && typeof command.saved === 'string';
    const reply = this.call(
      isText ? IMPORT : COMMAND,
      isText ? (command.saved as string) : JSON.stringify(hidden),
      command,
    );
    if (reply?.kind === REFUSED) throw new Error(`${command.do}: ${reply.data}`);
    if (waiter) outlet.waiters.push(waiter);
    if (!reply) return;
    this.replies.receive(reply, command);
    if (opensThread(command)) outlet.files.keepOnly(used);
    if (command.do === 'importThread' && !command.from) this.rejoin();
    if (originOf(command) === 'options' && this.sourceOf && threadOf(command)) {
      this.leave();
      this.opening = { ...this.opening, from: 'options' } as Opening;
      this.awaitStored();
      this.attachAgain();
    }
    outlet.flush();
  }

  /** Leaves out of a command what need not cross to the core. `used` gains the tokens of its files. */
  private prepare(command: Command, used: Set<string>): Command {
    const { files, peek } = this.outlet;
    return files.hide(this.engine.driver.shortened(command, peek.messages), used);
  }

  private postpone(command: Command, waiter?: Waiter): void {
    // What the app has given the stored thread is kept, so that has to open first.
    const { isOwed } = this;
    this.backlog.add(command, waiter);
    if (opensThread(command) && !isOwed && this.skipStored() && this.stopAttaching) this.attachAgain();
  }

  /** Stops waiting for a stored thread that is slow to load, or damaged, if the app has gone on to another. */
  private skipStored(): boolean {
    if (!this.source || !this.backlog.skipToLastThread()) return false;
    this.source = undefined;
    this.opening = { do: 'reset' };
    return true;
  }

  /** Gives a command whose answer is JSON. */
  ask<Answer>(command: Command): Answer {
    this.wake();
    const reply = this.id && this.call(COMMAND, JSON.stringify(command));
    if (!reply) throw new Error(`${command.do} needs the engine, which has not loaded yet. Await "ready" or a send.`);
    return this.outlet.files.parse(reply.body);
  }

  /** Tells the core how an effect turned out. */
  answer(command: Command): void {
    if (this.id) this.write(command);
  }

  feed(request: number, bytes: Uint8Array | string): void {
    if (this.stale) this.configure();
    const reply = this.id && this.call(request, bytes);
    if (!reply) return;
    this.replies.receive(reply);
    this.outlet.flush();
  }

  /** Brings the core's configuration up to date, and returns its objection, if any. */
  configure(): unknown {
    const { files } = this.outlet;
    if (!this.id || !(this.stale || files.changed)) return this.misconfigured;
    this.stale = files.changed = false;
    try {
      const text = JSON.stringify(this.engine.driver.configurationOf(this.host.settings, files));
      if (text === this.configured) return this.misconfigured;
      this.configured = text;
      const reply = this.call(COMMAND, text);
      this.misconfigured = reply?.kind === REFUSED ? new TypeError(reply.data) : undefined;
      if (reply?.data && !this.misconfigured) this.replies.receive(reply); // a new tool may make a call pending
    } catch (cause) {
      this.configured = '';
      this.misconfigured = cause;
    }
    return this.misconfigured;
  }

  /** Configures at once, for settings that may change what shows. */
  refresh(): void {
    this.configure();
    this.outlet.flush();
  }

  private attachAgain(): void {
    this.attaching = undefined;
    if (!this.detached) void this.attach(Promise.resolve());
  }

  private async loadAndOpen(after?: Promise<void>): Promise<void> {
    if (after) await after;
    let source: Source | undefined;
    try {
      if (this.loadStore) await Promise.all([this.loadStore(), this.engine.load()]);
      source = this.source;
      const [stored] = source ? await Promise.all([source(), this.engine.load()]) : [];
      while (!this.engine.call) await this.engine.load();
      if (!this.detached && !this.id && source === this.source) this.open(stored);
    } catch (cause) {
      if (source && source !== this.source) return;
      if (this.id) this.close();
      if (cause instanceof StorageFailure && this.skipStored()) return this.loadAndOpen();
      this.attaching = undefined;
      const kind = cause instanceof StorageFailure ? 'storage' : cause instanceof Refusal ? 'protocol' : 'wasm';
      if (!this.detached) this.backlog.fail(failure(kind, messageOf(cause)));
      throw cause;
    }
  }

  private open(stored?: ImportThreadCommand): void {
    const { outlet, backlog } = this;
    this.engine.room.use(this);
    this.id = this.engine.nextAgent();
    this.replies = new this.engine.driver.Replies(outlet);
    this.configured = '';
    this.weight = EMPTY_WEIGHT;
    // A history that is about to be replaced must not stand in the way, if it is damaged or brought the engine down.
    const replaced = !stored && backlog.replacesHistory;
    const blank = (): Opening => outlet.tree.opening({ ...outlet.state, messages: [] });
    let opening = replaced && this.closedBy === 'failure' ? blank() : (stored ?? this.opening);
    const give = (): Reply | undefined =>
      this.call(COMMAND, JSON.stringify(this.prepare({ ...opening, stores: !!this.sourceOf }, new Set())));
    let reply = give();
    if (replaced && reply?.kind === REFUSED) {
      opening = blank();
      reply = give();
    }
    const slept = this.closedBy === 'sleep';
    this.closedBy = reply ? undefined : 'failure';
    if (!reply) throw new Error('The engine failed as it opened the conversation.');
    if (reply.kind === REFUSED) {
      this.call(DISPOSE, NO_BYTES);
      throw new (stored ? StorageFailure : Refusal)(`The conversation cannot be opened: ${reply.data}.`);
    }
    this.source = undefined;
    this.engine.onCrash.add(this.recover);
    outlet.batch(() => {
      // What the core says of a thread that it had at rest is what we hold, and ours keeps its identity.
      const storageError = outlet.state.storageError === outlet.state.error ? null : outlet.state.storageError;
      outlet.state = originOf(opening) === 'rest' ? backlog.stateBefore : { ...emptyState(), storageError };
      if (originOf(opening) !== 'rest') this.replies.receive(reply, opening);
      this.opening = { do: 'reset' };
      this.stale = true;
      if (!slept && !backlog.replacesHistory) this.rejoin();
      for (const { command, waiter } of backlog.take()) this.replay(command, waiter, !!stored);
      this.configure();
      // The preview of the state has been announced already.
      outlet.skipStateChanges();
    });
    outlet.flush();
  }

  /** Lets the core go on with a run that the thread was left in. */
  private rejoin(): void {
    if ((this.host.settings.options.api?.chatEndpoint as Endpoint)?.connect)
      this.answer({ do: 'connect', unasked: true });
  }

  private replay(command: Command, waiter: Waiter | undefined, isStored: boolean): void {
    try {
      this.write(isStored ? { ...command, ...command.redo?.() } : command, waiter);
    } catch (cause) {
      if (waiter) waiter.reject(cause);
      else this.answer({ do: 'fail', error: messageOf(cause) });
    }
  }

  /** Frees the engine's copy of a thread at rest, and reports whether it had one. */
  private leave(): boolean {
    const agenda = this.id && this.call(COMMAND, JSON.stringify({ do: 'getAgenda' }));
    if (!agenda) return false;
    this.call(DISPOSE, NO_BYTES);
    this.close({ ...this.outlet.tree.opening(this.outlet.state), from: 'rest', agenda: JSON.parse(agenda.body) });
    return true;
  }

  private close(opening = this.opening): void {
    this.engine.onCrash.delete(this.recover);
    this.engine.room.leave(this);
    this.id = 0;
    this.replies.forget();
    this.outlet.cancel(true);
    this.opening = opening;
  }

  /** The failure shows once the core has ended the parts that were streaming. */
  private readonly recover = (cause: unknown, culprit = false): void => {
    const { state, tree } = this.outlet;
    const message = `The engine failed and was restarted. The conversation is kept. Cause: ${messageOf(cause)}`;
    this.close(tree.opening(culprit || state.status === 'loading' ? { ...state, ...failure('wasm', message) } : state));
    this.attachAgain();
  };

  /** Returns nothing if the core failed, in which case the agent is being restored. */
  private call(channel: number, input: Uint8Array | string, command?: Command): Reply | undefined {
    const { engine } = this;
    let cause: unknown;
    let trapped = false;
    this.weight += input.length;
    try {
      const reply = engine.call?.(this.id, channel, input);
      if (reply?.kind !== PANICKED) return reply;
      cause = reply.data;
    } catch (trap) {
      cause = trap;
      trapped = true;
    }
    const wasOpen = engine.onCrash.delete(this.recover);
    if (trapped) engine.crash(cause);
    if (command?.do === 'send') this.backlog.show(command);
    if (wasOpen && channel !== DISPOSE) this.recover(cause, true);
    return undefined;
  }
}

const threadOf = (command: Command): string | undefined =>
  command.do === 'importThread' ? (command.saved as { threadId?: string } | undefined)?.threadId : undefined;

function failure(kind: AgentError['kind'], message: string): Partial<State> {
  const error = { message, kind, retryable: kind !== 'protocol' };
  return { status: 'failed', assistantStatus: 'idle', error, ...(kind === 'storage' && { storageError: error }) };
}
