import { type AgentHandle, openAgent } from '../agent/agent.js';
import type { Handle } from '../agent/handle.js';
import { observe } from '../agent/observe.js';
import { peeking } from '../agent/outlet.js';
import { emptyState } from '../agent/preview.js';
import { openStream } from '../agent/stream.js';
import type { Existing } from '../binding.js';
import type { Agent, Store, Stream } from '../types/agent.js';
import type { AnyTools, Infers, ToolSet } from '../types/declared.js';
import type { Message, MessageInput } from '../types/messages.js';
import type { AgentOptions, StreamOptions } from '../types/options.js';
import type { AgentChatState, AgentState, Status, StreamState } from '../types/state.js';
import { type Format, formatter } from './format.js';
import { type DataHolder, Mirror } from './mirror.js';
import { deepenObservers, type Observing } from './observers.js';
import { engine } from './platform.js';
import { restored } from './restore.js';
import type { Shown } from './view.js';

/**
 * Tells a `Component` of its members. It is `any` unless the app has a version of WeChat's typings that can do that.
 * biome-ignore lint/suspicious/noTsIgnore: the error depends on the app's typings, and this comment is published.
 * @ts-ignore */
type BehaviorId<Data extends object, Own extends object> = WechatMiniprogram.Behavior.Identifier<Data, None, Own>;
type None = Record<never, never>;

declare const Behavior: (definition: object) => never;

/** `this.agent`. One that was made from options is disposed of with its component. */
export interface BehaviorAgent<State = AgentState, Tools extends ToolSet = AnyTools>
  extends Omit<Agent<State, Tools>, 'dispose'> {
  /** Shows another existing agent in this instance. It throws if the behavior was given options. */
  observe(agent: Existing<State, Tools>): void;
}

/** `this.stream`. It is disposed of with its component. */
export type BehaviorStream = Omit<Stream, 'dispose'>;

/** Makes a method's promise wait until `this.data` shows its outcome. */
type OnceShown = <Args extends unknown[]>(
  method: (...args: Args) => Promise<Status>,
) => (...args: Args) => Promise<Status>;

export interface BehaviorOptions<Block = unknown> {
  /** Gives parts `blocks` in place of their text, so that `setData` sends only what a token changes. */
  format?: Format<Block>;
}

interface Binding<Snapshot, Methods> extends BehaviorOptions {
  key: string;
  initial: Snapshot;
  open(): Handle<Snapshot, Methods, never>;
  /** The methods that differ in a mini-program. */
  adapt(handle: Handle<Snapshot, Methods, never>, onceShown: OnceShown, shown: () => Snapshot): Partial<Methods>;
}

/** Gives each instance of a `Component` or `Page` its own agent, or a view of an existing one, as `this.data.agent` and `this.agent`. */
export function AgentBehavior<State = AgentState, Tools extends ToolSet = AnyTools, Block = unknown>(
  given: AgentOptions<State, Tools> | Existing<State, Tools> | Infers<Tools>,
  { format }: BehaviorOptions<Block> = {},
): BehaviorId<{ agent: Shown<AgentChatState<State, Tools>, Block> }, { agent: BehaviorAgent<State, Tools> }> {
  const source = given as AgentOptions<State> | Existing<State>;
  return defineBehavior({
    key: 'agent',
    format,
    // The initial messages follow through setData, which can split them.
    initial: emptyState() as AgentChatState<State>,
    open: () =>
      ('getState' in source
        ? observe({ observes: source.send })
        : openAgent(engine, source)) as unknown as AgentHandle<State>,
    adapt: ({ methods, getState, view, replaceOptions }, onceShown, shown) => ({
      observe(agent: Existing<State>) {
        if (!('getState' in source)) throw new TypeError('observe needs an AgentBehavior that was given an agent.');
        replaceOptions({ observes: agent.send } as never);
      },
      send: onceShown(methods.send),
      regenerate: onceShown(methods.regenerate),
      editMessage: onceShown(methods.editMessage),
      retry: onceShown(methods.retry),
      connect: onceShown(methods.connect),
      respondToTool: onceShown(methods.respondToTool),
      setMessages(messages) {
        const history = getState().messages;
        const byId = new Map<string | undefined, Message>(history.map((message) => [message.id, message]));
        const whole = (list: readonly MessageInput[]): readonly MessageInput[] =>
          Array.isArray(list) ? list.map((message) => restored(message, byId)) : list;
        if (typeof messages === 'function') return methods.setMessages((current) => whole(messages(current)));
        // A list from getState() is current. One from this.data is made of copies, and may lag.
        const isCurrent = Array.isArray(messages) && history.includes(messages[0] as Message);
        view.messages = () => (isCurrent ? history : shown().messages);
        methods.setMessages(whole(messages));
      },
    }),
  });
}

/** One answer at a time: state in `this.data.stream`, methods on `this.stream`. */
export function StreamBehavior<Block = unknown>(
  options: StreamOptions,
  { format }: BehaviorOptions<Block> = {},
): BehaviorId<{ stream: Shown<StreamState, Block> }, { stream: BehaviorStream }> {
  const open = () => openStream(engine, options);
  return defineBehavior({
    key: 'stream',
    format,
    initial: open().getState(),
    open,
    adapt: ({ methods }, onceShown) => ({ generate: onceShown(methods.generate) }),
  });
}

function defineBehavior<Snapshot extends object, Methods>(binding: Binding<Snapshot, Methods>): never {
  // A definition is shared, so whatever belongs to an instance is kept by instance.
  const instances = new WeakMap<DataHolder, Lifetimes>();
  const forward = (name: keyof Lifetimes) =>
    function (this: DataHolder): void {
      instances.get(this)?.[name]();
    };
  return Behavior({
    data: { [binding.key]: JSON.parse(JSON.stringify(binding.initial)) },
    definitionFilter: (definition: Observing) => deepenObservers(definition, binding.key),
    lifetimes: {
      created(this: DataHolder) {
        instances.set(this, connect(this, binding));
      },
      attached: forward('attached'),
      detached: forward('detached'),
    },
    pageLifetimes: { show: forward('show'), hide: forward('hide') },
  });
}

type Lifetimes = Record<'attached' | 'detached' | 'show' | 'hide', () => void>;

function connect<Snapshot extends object, Methods>(holder: DataHolder, binding: Binding<Snapshot, Methods>): Lifetimes {
  const handle = binding.open();
  const { getState, subscribe } = handle;
  const mirror = new Mirror(
    holder,
    binding.key,
    binding.initial,
    getState,
    binding.format && formatter(binding.format),
  );
  let life: 'created' | 'attached' | 'detached' = 'created';
  let hidden = false;
  let ready: Promise<void>;
  const follow = (): void => (life === 'attached' && !hidden ? mirror.resume() : mirror.pause());
  subscribe(peeking(() => mirror.update()));

  const onceShown: OnceShown =
    (method) =>
    async (...args) => {
      const status = await method(...args);
      await mirror.caughtUp();
      return status;
    };
  const store: Omit<Store<Snapshot>, 'dispose'> = {
    ...handle.methods,
    ...binding.adapt(handle, onceShown, () => mirror.shown as Snapshot),
    getState,
    subscribe,
    // After a failure, this tries again.
    get ready() {
      if (life !== 'detached') ready = handle.attach();
      return ready;
    },
  };
  Object.assign(holder, { [binding.key]: store });

  return {
    attached() {
      life = 'attached';
      ready = handle.attach();
      follow();
    },
    detached() {
      life = 'detached';
      follow();
      handle.detach();
    },
    show() {
      hidden = false;
      follow();
    },
    hide() {
      hidden = true;
      follow();
    },
  };
}
