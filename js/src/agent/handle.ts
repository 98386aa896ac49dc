import type { Persistence } from '../threads/persistence.js';
import type { Agent, Store } from '../types/agent.js';
import type { Message } from '../types/messages.js';
import type { AgentHandle } from './agent.js';
import type { Subscriber } from './outlet.js';
import type { Session } from './session.js';
import type { Settings } from './settings.js';

/** What a binding that shows the state later than it changes tells of its page. */
export interface View {
  /** The messages that the app has been shown. */
  messages?(): readonly Message[] | undefined;
  /** Resolves once the page shows what the app has just changed. */
  rendered?(): PromiseLike<unknown>;
}

/** What a binding holds. Making one has no side effect, so it is safe in a render or on a server. */
export interface Handle<Snapshot, Methods, Options> {
  /** Stable functions that do not use `this`. */
  readonly methods: Methods;
  getState(): Snapshot;
  /** Listeners run after each change and before any promise of `send` resolves. */
  subscribe(listener: Subscriber<Snapshot>): () => void;
  /** Replaces all options, where `methods.setOptions` merges. Cheap enough for each render. */
  replaceOptions(options: Options): void;
  /** What `replaceOptions` would show at once, if it would open another thread. It changes nothing. */
  previewOptions(options: Options): Snapshot | undefined;
  readonly view: View;
  /** Loads the engine and opens the thread. Sending does so too. It undoes `detach`. */
  attach(): Promise<void>;
  /** Stops, frees the engine's copy, and keeps the snapshot, tools and listeners. Sends then do nothing. */
  detach(forGood?: boolean): void;
}

/** The agent itself, through whichever view it is reached. */
export interface Inner {
  settings: Settings;
  session: Session;
  /** Set if no component owns it. */
  background?: unknown;
}

/** Gives an agent something of a component's, such as a tool, or takes it back. `view` is the one that it goes through. */
export type Loan = (agent: Inner, ended?: boolean, view?: View) => void;

/** What bindings need of an agent besides its public methods. */
export interface Internals {
  handle: AgentHandle<unknown>;
  persistence?: Persistence;
  inner(): Inner;
  /** Replaces the owner's loan, or ends it. A view takes its loans along to its next agent. */
  lend(owner: object, loan: Loan, ended?: boolean): void;
  /** Adds a view, until the function that it returns is called. */
  watch(view: View): () => void;
  setMessages(list: Parameters<Agent['setMessages']>[0], view: View): void;
  /** As `attach`, but it leaves an agent that has been disposed of alone. */
  ready(): Promise<void>;
}

const registry = new WeakMap<object, Internals>();

/** Keyed by `send`, so that any object that carries an agent's methods leads back to it. */
export function register(send: object, internals: Internals): void {
  registry.set(send, internals);
}

export function internalsOf(agent: Pick<Agent, 'send'>): Internals {
  const internals = registry.get(agent.send);
  if (!internals) throw new TypeError('Expected an agent: what useAgent, createAgent or threads.open returned.');
  return internals;
}

/** Attaches a handle that no component owns, and gives it its public form. */
export function start<Snapshot, Methods, Options>(
  handle: Handle<Snapshot, Methods, Options>,
  onDispose?: () => void,
): Methods & Store<Snapshot> {
  const { methods, getState, subscribe, attach, detach } = handle;
  let disposed = false;
  let ready = attach();
  return {
    ...methods,
    getState,
    subscribe,
    // After a failure, this tries again.
    get ready() {
      if (!disposed) ready = attach();
      return ready;
    },
    dispose() {
      disposed = true;
      detach(true);
      onDispose?.();
    },
  };
}
