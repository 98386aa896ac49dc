import { type AgentHandle, openAgent } from '../agent/agent.js';
import { internalsOf, start } from '../agent/handle.js';
import { peeking } from '../agent/outlet.js';
import type { Engine } from '../engine/engine.js';
import { report } from '../errors.js';
import { memoryStorage } from '../storage/memory.js';
import type { Agent } from '../types/agent.js';
import type { AgentError } from '../types/state.js';
import type { StoredThread } from '../types/storage.js';
import type { ThreadEntry, Threads, ThreadsOptions, ThreadsState } from '../types/threads.js';
import { asFailure, type Keeper } from './keeper.js';
import { allDone, Persistence } from './persistence.js';
import { newSummary, parseSummary, revisionAfter, type Summary } from './records.js';
import { NO_RECORDS, Shelf } from './shelf.js';

const entries = new WeakMap<StoredThread, ThreadEntry | undefined>();

function entryOf(id: string, { title, updatedAt, status, empty }: Summary): ThreadEntry | undefined {
  // As it would open. A tab that has been closed cannot be told from one that still runs it.
  return empty ? undefined : { id, title, updatedAt, status: status === 'loading' ? 'stopped' : status };
}

function storedEntry(thread: StoredThread): ThreadEntry | undefined {
  if (entries.has(thread)) return entries.get(thread);
  try {
    entries.set(thread, entryOf(thread.id, parseSummary(thread)));
  } catch {
    // Opening it tells why. It is listed, so that it can be removed.
    entries.set(thread, { id: thread.id, title: '', updatedAt: 0, status: 'failed' });
  }
  return entries.get(thread);
}

const errorOf = ({ message }: Error): AgentError => ({ message, kind: 'storage', retryable: true });

const isSame = (a: ThreadEntry, b?: ThreadEntry): boolean =>
  a.title === b?.title && a.updatedAt === b.updatedAt && a.status === b.status;

export function openThreads<State>(engine: Engine, given: ThreadsOptions<State>): Threads<State> {
  const opened = new Map<Agent<State>, Persistence>();
  const subscribers = new Set<(state: ThreadsState) => void>();
  const shelf = new Shelf(given.storage ?? memoryStorage(), (failure) => (failure ? failToList(failure) : refresh()));
  /** Those of agents that have been disposed of, until they have stored everything. */
  const leaving = new Set<Persistence>();
  /** The renames and removals under way. */
  const work = new Set<Promise<unknown>>();
  /** By thread, the last of those, which never rejects. */
  const turns = new Map<string, Promise<unknown>>();
  let listing: Promise<void> | undefined;
  let listError: AgentError | null = null;
  let state: ThreadsState = { threads: [], error: null };
  let ownError: AgentError | null = null;
  let disposed = false;

  function refresh(): void {
    const all = new Map<string, ThreadEntry | undefined>();
    for (const thread of shelf.threads.values()) all.set(thread.id, storedEntry(thread));
    const before = new Map(state.threads.map((entry) => [entry.id, entry]));
    let error = ownError ?? listError;
    for (const [agent, { keeper }] of opened) {
      const { threadId: id, status, storageError } = agent.getState();
      // A thread is listed from its first message, also if that cannot be stored.
      const unstored = keeper?.wanted && !all.get(id) && entryOf(id, keeper.replica.summarise());
      const entry = all.get(id) ?? (unstored && { ...unstored, updatedAt: before.get(id)?.updatedAt ?? Date.now() });
      if (entry) all.set(id, keeper?.replica.draft.state || status !== 'idle' ? { ...entry, status } : entry);
      error ??= storageError;
    }
    for (const persistence of leaving) error ??= persistence.error;
    const threads: ThreadEntry[] = [];
    for (const [id, entry] of all)
      if (entry) threads.push(isSame(entry, before.get(id)) ? (before.get(id) as ThreadEntry) : entry);
    threads.sort((a, b) => b.updatedAt - a.updatedAt || (a.id < b.id ? -1 : 1));
    const unchanged =
      threads.length === state.threads.length && threads.every((entry, i) => entry === state.threads[i]);
    if (unchanged && error === state.error) return;
    state = { threads: unchanged ? state.threads : threads, error };
    for (const subscriber of Array.from(subscribers)) {
      try {
        if (subscribers.has(subscriber)) subscriber(state);
      } catch (thrown) {
        report(thrown);
      }
    }
  }

  /** The list may lack something until it has been read again. */
  function failToList(cause: unknown): Error {
    const failure = asFailure(cause, 'The storage could not list the threads');
    listing = undefined;
    listError = errorOf(failure);
    refresh();
    return failure;
  }

  function list(): Promise<void> {
    const attempt: Promise<void> =
      listing ??
      shelf.list().then(
        () => {
          if (listing === attempt) listError = null;
          refresh();
        },
        (cause) => Promise.reject(failToList(cause)),
      );
    attempt.catch(() => {});
    listing = attempt;
    return attempt;
  }

  /** Reads the list again if it has failed, or if the storage does not tell of other tabs. */
  function catchUp(): Promise<void> {
    if (given.storage && !given.storage.subscribe) listing = undefined;
    return list().catch(() => {});
  }

  /** Runs a job after the earlier ones on its thread. A failure shows in the state too, so nobody has to await this. */
  function inTurn(id: string, action: string, job: () => Promise<unknown>): Promise<void> {
    const done = Promise.resolve(turns.get(id))
      .then(job)
      .then(
        () => {
          ownError = null;
          refresh();
        },
        (cause) => {
          const failure = asFailure(cause, `The storage could not ${action} a thread`);
          ownError = errorOf(failure);
          refresh();
          throw failure;
        },
      );
    const forget = (): void => {
      work.delete(done);
      if (turns.get(id) === turn) turns.delete(id);
    };
    const turn = done.then(forget, forget);
    work.add(done);
    turns.set(id, turn);
    return done;
  }

  /** What fails is tried again by the next flush, and when its thread is opened. */
  async function finish(persistence: Persistence): Promise<void> {
    try {
      await persistence.flush();
      leaving.delete(persistence);
    } finally {
      refresh();
    }
  }

  const leavingWith = (id: string): Persistence[] => Array.from(leaving).filter((each) => each.keepersOf(id).length);

  const agentsOf = (id: string): Agent<State>[] =>
    Array.from(opened.keys()).filter((agent) => agent.getState().threadId === id);

  const keepersOf = (id: string): Keeper[] =>
    ([] as Keeper[]).concat(...[...opened.values(), ...leaving].map((each) => each.keepersOf(id)));

  function open(id: string = engine.platform.uuid()): Agent<State> {
    if (typeof id !== 'string' || !id) throw new TypeError('open takes the id of a thread, or nothing for a new one.');
    const [known] = agentsOf(id);
    if (known) return known;
    const handle: AgentHandle<State> = openAgent(engine, { ...given, threadId: id, storage: shelf }, Persistence);
    const persistence = internalsOf(handle.methods).persistence as Persistence;
    persistence.waitFor = (threadId) => Promise.all([turns.get(threadId), ...leavingWith(threadId).map(finish)]);
    const agent: Agent<State> = start(handle, () => {
      if (!opened.delete(agent)) return;
      leaving.add(persistence);
      finish(persistence).catch(() => {});
    });
    opened.set(agent, persistence);
    let shown = '';
    agent.subscribe(
      peeking(({ threadId, status, storageError, messages }) => {
        const now = [threadId, status, storageError?.message, !messages.length].join();
        if (now !== shown) refresh();
        shown = now;
      }),
    );
    if (disposed) agent.dispose();
    return agent;
  }

  async function rename(id: string, title: string): Promise<void> {
    await Promise.all(keepersOf(id).map((keeper) => keeper.sync()));
    for (let stored = false; !stored; ) {
      const thread = await shelf.read(id, NO_RECORDS);
      if (!thread && !agentsOf(id).length) throw new Error(`there is no thread "${id}"`);
      const summary = JSON.stringify({ ...(thread ? parseSummary(thread) : newSummary()), title, named: true });
      const expected = thread?.revision ?? 0;
      stored = await shelf.write({ id, revision: revisionAfter(expected), summary, records: {} }, expected);
    }
  }

  function remove(id: string): Promise<void> {
    const writes = keepersOf(id).map((keeper) => keeper.discard());
    const done = inTurn(id, 'remove', () => Promise.all(writes).then(() => shelf.remove(id)));
    for (const agent of agentsOf(id)) agent.dispose();
    return done;
  }

  async function flushOne(agent: Agent<State>, persistence: Persistence): Promise<void> {
    // A thread that cannot be opened fails this only if the app has given it something to store.
    await agent.ready.catch((cause) => persistence.isOwed && Promise.reject(cause));
    await persistence.flush();
  }

  void list();
  const stopWatching = engine.platform.onHide(() => void catchUp());

  return {
    getState: () => state,
    subscribe(listener) {
      const subscriber: typeof listener = (next) => listener(next);
      subscribers.add(subscriber);
      return () => void subscribers.delete(subscriber);
    },
    // After a failure, this tries again.
    get ready() {
      return list();
    },
    open,
    rename(id, title) {
      if (typeof title !== 'string') throw new TypeError('rename takes the id of a thread and its title, as text.');
      return inTurn(id, 'rename', () => rename(id, title));
    },
    remove,
    async flush() {
      const store = (): Promise<void> =>
        allDone([...work, ...Array.from(leaving, finish), ...Array.from(opened, (entry) => flushOne(...entry))]);
      await store();
      if (disposed || (listing && given.storage?.subscribe)) return;
      await catchUp();
      await store();
    },
    dispose() {
      disposed = true;
      for (const agent of Array.from(opened.keys())) agent.dispose();
      shelf.close();
      stopWatching();
    },
  };
}
