import type { AgentMethods } from '../types/agent.js';
import type { AgentHandle } from './agent.js';
import { type Handle, internalsOf, type Loan, register, type View } from './handle.js';
import { peeking, type Subscriber } from './outlet.js';
import type { State } from './preview.js';

type Methods = AgentMethods<unknown>;
type Listener = (payload: never) => unknown;

/** Names an agent by its `send`, where a framework would look into an object. */
export interface Observed {
  observes: Methods['send'];
}

/** A handle on an agent that lives on without it. `replaceOptions` moves it, with its loans and listeners, to another. */
export function observe({ observes: first }: Observed): Handle<State, Methods, Observed> {
  const view: View = {};
  const subscribers = new Set<Subscriber>();
  const loans = new Map<object, Loan>();
  /** The agent is given `own`, so that two views can have one listener and each remove only theirs. */
  let listeners: { name: Parameters<Methods['on']>[0]; listener: Listener; own: Listener }[] = [];
  let target = internalsOf({ send: first });
  let stops: (() => void)[] = [];
  const agent = (): AgentHandle<unknown> => target.handle;
  const tell = peeking((state: State): void => {
    for (const subscriber of subscribers) subscriber(subscriber.peeks ? state : agent().getState());
  });

  const lend = (): void => {
    for (const loan of loans.values()) loan(target.inner());
    for (const { name, own } of listeners) agent().methods.on(name, own as never);
  };
  const join = (): void => {
    stops = [agent().subscribe(tell), target.watch(view)];
  };
  /** Loans and listeners count from when they are given, so there may be some before `join`. */
  const leave = (): void => {
    for (const stop of stops.splice(0)) stop();
    for (const loan of loans.values()) loan(target.inner(), true, view);
    for (const { name, own } of listeners) agent().methods.off(name, own as never);
  };

  const forwarded: Record<string, unknown> = {};
  for (const name of Object.keys(agent().methods) as 'stop'[])
    forwarded[name] = (...args: []): unknown => agent().methods[name](...args);
  const methods: Methods = {
    ...(forwarded as unknown as Methods),
    setMessages: (list) => target.setMessages(list, view),
    on(name, listener) {
      const known = listeners.find((entry) => entry.name === name && entry.listener === listener);
      const own: Listener = known?.own ?? ((payload) => listener(payload));
      if (!known) listeners.push({ name, listener, own });
      agent().methods.on(name, own as never);
      return () => methods.off(name, listener);
    },
    off(name, listener) {
      const gone = listeners.filter((entry) => entry.name === name && (!listener || entry.listener === listener));
      listeners = listeners.filter((entry) => !gone.includes(entry));
      for (const { own } of gone) agent().methods.off(name, own as never);
    },
  };
  register(methods.send, {
    ...target,
    inner: () => target.inner(),
    lend(owner, loan, ended) {
      if (ended) loans.delete(owner);
      else loans.set(owner, loan);
      loan(target.inner(), ended, view);
    },
  });

  return {
    methods,
    view,
    getState: () => agent().getState(),
    subscribe(listener) {
      subscribers.add(listener);
      return () => subscribers.delete(listener);
    },
    previewOptions: () => undefined,
    replaceOptions({ observes: send }) {
      const next = internalsOf({ send });
      if (next.handle === target.handle) return;
      const wasJoined = stops.length > 0;
      leave();
      target = next;
      lend();
      if (wasJoined) join();
      tell(agent().getState());
    },
    attach() {
      if (!stops.length) {
        lend();
        join();
        tell(agent().getState());
      }
      const ready = target.ready();
      ready.catch(() => {}); // a failure shows in the state, so nobody has to await this
      return ready;
    },
    detach: leave,
  };
}
