import type { Engine } from '../engine/engine.js';
import { copy, requireJson } from '../json.js';
import type { Persistence } from '../threads/persistence.js';
import type { AgentMethods } from '../types/agent.js';
import type { Message, MessageInput } from '../types/messages.js';
import type { AgentOptions, SendParams } from '../types/options.js';
import type { AgentChatState, Status } from '../types/state.js';
import type { ThreadStorage } from '../types/storage.js';
import type { AGUIExecutableTool } from '../types/tools.js';
import { hasBlobs, readAttachments } from './attachments.js';
import type { Command, ImportThreadCommand, SendCommand } from './commands.js';
import { Effects } from './effects.js';
import { Errands } from './errands.js';
import { mayHoldFiles } from './files.js';
import { type Handle, type Internals, register, type View } from './handle.js';
import { mergeHeaders } from './headers.js';
import { writeOf } from './paths.js';
import { FORMAT_VERSION, preview, readSaved } from './preview.js';
import { Session } from './session.js';
import { type Options, Settings } from './settings.js';
import { urgently } from './urgency.js';

export type AgentHandle<State> = Handle<AgentChatState<State>, AgentMethods<State>, AgentOptions<State>>;

/** An agent of `createThreads` gets `background`, as no component owns it. */
export function openAgent<State>(
  engine: Engine,
  options: AgentOptions<State>,
  background?: typeof Persistence,
): AgentHandle<State> {
  return openUntyped(engine, options as Options, background) as unknown as AgentHandle<State>;
}

function openingOf({ threadId, initialMessages, initialAgentState }: Partial<Options>): ImportThreadCommand {
  const saved = { threadId: threadId ?? '', messages: initialMessages ?? [], state: initialAgentState ?? {} };
  return { do: 'importThread', from: 'options', saved: { version: FORMAT_VERSION, ...saved } };
}

/** Initial data that has not changed with the id is the old thread's. */
function moveTo(next: Options, before: Options): Command {
  const changed = <Key extends keyof Options>(key: Key): Options[Key] | undefined =>
    next[key] === before[key] || JSON.stringify(next[key]) === JSON.stringify(before[key]) ? undefined : next[key];
  const { threadId } = next;
  return openingOf({
    threadId,
    initialMessages: changed('initialMessages'),
    initialAgentState: changed('initialAgentState'),
  });
}

function openUntyped(engine: Engine, options: Options, background?: typeof Persistence): AgentHandle<unknown> {
  const settings = new Settings(options);
  const effects = new Effects(engine, settings);
  const session = new Session(effects, openingOf(options));
  const { outlet } = session;
  const ownView: View = {};
  if (!background) settings.views.add(ownView);
  effects.session = session;
  const errands = new Errands(effects);
  const { storage } = options;
  const store = (Keeping: typeof Persistence): void => {
    effects.persistence ??= new Keeping(storage as ThreadStorage, engine, session);
    session.loadStore = undefined;
    if (!session.detached) effects.persistence.listen();
  };
  if (background) store(background);
  else if (storage) session.loadStore = () => engine.platform.persistence().then(store);
  effects.reportedState = outlet.state.agentState;
  /** What the app's last `setMessages` left, all of which it knows of. */
  let written: readonly Message[] = [];

  /** Throws, and undoes the change, if it brings settings that the core refuses. */
  const change = (changed: Partial<Pick<Settings, 'options' | 'runtimeTools'>>, then?: Command): void => {
    const { options, runtimeTools } = settings;
    session.wake();
    const wasSound = !session.configure();
    try {
      Object.assign(settings, changed);
      session.stale = true;
      const objection = session.configure();
      if (objection && wasSound) throw objection;
      if (then) session.write(then);
      outlet.flush();
    } catch (objection) {
      Object.assign(settings, { options, runtimeTools });
      session.stale = true;
      throw objection;
    }
  };
  const setRuntimeTools = (runtimeTools: readonly AGUIExecutableTool[]): void => change({ runtimeTools });
  const without = (name: string): AGUIExecutableTool[] => settings.runtimeTools.filter((tool) => tool.name !== name);

  /** A component declares its id at each render, so only a change of it counts. `setOptions` means it each time. */
  const moveFor = (next: Options, meant = false): Command | undefined =>
    ((meant && next.threadId) || (next.threadId ?? '') !== (settings.options.threadId ?? '')) &&
    next.threadId !== outlet.state.threadId
      ? moveTo(next, settings.options)
      : undefined;

  const unseenBy = (list: readonly MessageInput[], view: View): string[] => {
    const { messages } = outlet.state;
    const shown = view.messages?.() ?? messages;
    if (shown === messages || !Array.isArray(list)) return [];
    const known = new Set([...shown, ...written].map(({ id }) => id));
    return messages.map(({ id }) => id).filter((id) => !known.has(id));
  };

  const setMessages: Internals['setMessages'] = (given, view) => {
    const isUpdater = typeof given === 'function';
    const messages = isUpdater ? given(outlet.state.messages.slice()) : given;
    const unseen = isUpdater ? [] : unseenBy(messages, view);
    const before = outlet.state.messages;
    const redo = (): object => {
      const now = outlet.state.messages;
      if (isUpdater) return { messages: given(now.slice()) };
      const seen = new Set(before.map(({ id }) => id));
      return { unseen: [...unseen, ...now.map(({ id }) => id).filter((id) => !seen.has(id))] };
    };
    session.write({ do: 'setMessages', messages, unseen, listener: effects.listening, redo });
    written = unseen.length ? outlet.state.messages.filter(({ id }) => !unseen.includes(id)) : outlet.state.messages;
  };

  /** The sends that wait for a file to be read, or behind one that does. */
  const reading = new Set<SendCommand>();
  let lastRead: Promise<unknown> | undefined;
  const sendOnceRead = async (command: SendCommand, attachments: SendParams['attachments']): Promise<Status> => {
    const { threadId } = outlet.state;
    const read = Promise.all([attachments && readAttachments(attachments), lastRead?.catch(() => {})]);
    reading.add(command);
    lastRead = read;
    try {
      [command.attachments] = await read;
    } finally {
      reading.delete(command);
    }
    return threadId && threadId !== outlet.state.threadId ? 'stopped' : session.run(command);
  };

  const methods: AgentMethods<unknown> = {
    async send(params = {}, { type, headers } = {}) {
      if (typeof params !== 'object') throw new TypeError('send takes an object, as in send({ input: "Hello" }).');
      if (params?.toolResults) requireJson(params.toolResults);
      const command: SendCommand = {
        ...params,
        do: 'send',
        type,
        headers: headers && mergeHeaders(headers),
        listener: effects.listening,
      };
      const waits = hasBlobs(params?.attachments) || (reading.size > 0 && (params?.input || params?.attachments));
      return waits ? sendOnceRead(command, params.attachments) : session.run(command);
    },
    regenerate: (messageId) =>
      session.run({ do: 'regenerate', messageId: typeof messageId === 'string' ? messageId : undefined }),
    editMessage: (messageId, input) => session.run({ do: 'editMessage', messageId, input }),
    respondToTool: (toolCallId, response) => session.run({ ...response, do: 'respondToTool', toolCallId }),
    stop() {
      for (const command of reading) command.stopped = true;
      errands.end();
      session.write({ do: 'stop' });
    },
    connect: () => session.run({ do: 'connect' }),
    loadOlder: () => errands.loadOlder(),
    request: (params) => errands.request(params) as never,
    resetAgent: () => session.write({ do: 'reset' }),
    retry: () => session.run({ do: 'retry' }),
    switchBranch: (messageId, index) => session.write({ do: 'switchBranch', messageId, index }),
    cancelQueued: (messageId) => session.write({ do: 'cancelQueued', messageId }),
    updateMessage: (messageId, fields) => session.write({ do: 'updateMessage', messageId, fields }),
    setMessages: (list) => setMessages(list, ownView),
    getWireMessages: () => session.ask({ do: 'getWireMessages' }),
    setTools: (tools) => setRuntimeTools([...(tools as readonly AGUIExecutableTool[])]),
    setTool: (tool) => setRuntimeTools([...without(tool.name), tool as AGUIExecutableTool]),
    removeTool: (name) => setRuntimeTools(without(name)),
    setAgentState(path: string | readonly (string | number)[], value: unknown) {
      const typed = engine.platform.isTyping?.();
      const write = (): ReturnType<typeof writeOf> => writeOf(outlet.peek.agentState, path, value);
      const redo = typeof value === 'function' ? write : undefined;
      urgently(() => session.write({ do: 'setAgentState', ...write(), typed, redo }));
    },
    getAgentState: () => outlet.state.agentState,
    setOptions(changed) {
      const options = { ...settings.options, ...changed };
      change({ options }, moveFor(options, 'threadId' in changed));
    },
    exportThread: () => copy(outlet.tree.saved(outlet.state)),
    // Text with files is parsed here, so that they stay out of the engine.
    importThread: (thread) =>
      session.write({ do: 'importThread', saved: mayHoldFiles(thread) ? readSaved(thread) : thread }),
    on(name, listener) {
      const { listeners } = settings;
      listeners.set(name, (listeners.get(name) ?? new Set()).add(listener as (payload: unknown) => unknown));
      session.stale = true;
      return () => methods.off(name, listener);
    },
    off(name, listener) {
      const listeners = settings.listeners.get(name);
      if (listener) listeners?.delete(listener as (payload: unknown) => unknown);
      if (!listener || !listeners?.size) settings.listeners.delete(name);
      session.stale = true;
    },
  };

  const handle: AgentHandle<unknown> = {
    methods,
    view: ownView,
    replaceOptions(next) {
      const move = moveFor(next);
      settings.options = next;
      session.stale = true;
      if (move) session.write(move);
    },
    previewOptions(next) {
      const move = moveFor(next);
      return move && preview(outlet.state, move);
    },
    getState: () => outlet.state,
    subscribe: (listener) => outlet.subscribe(listener),
    attach() {
      effects.persistence?.listen();
      return session.attach();
    },
    detach(forGood) {
      errands.end();
      session.detach(forGood);
      effects.persistence?.pause();
    },
  };

  const inner = { settings, session, background };
  register(methods.send, {
    handle,
    persistence: effects.persistence,
    setMessages,
    inner: () => inner,
    lend: (_owner, loan, ended) => loan(inner, ended),
    watch(view) {
      settings.views.add(view);
      session.stale = true;
      return () => {
        settings.views.delete(view);
        session.stale = true;
      };
    },
    ready: async () => (session.detached ? undefined : session.attach()),
  });
  return handle;
}
