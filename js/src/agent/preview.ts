// Until the engine has loaded, the state is this sketch of the initial data and the queued commands.
// The core then carries out the same commands, and its state takes over.
import { plainUuid } from '../ids.js';
import type { ContentPart, Message, MessageInput, Part, ToolCallPart, WireMessage } from '../types/messages.js';
import type { AgentChatState, SavedThread } from '../types/state.js';
import type { Command, SendCommand } from './commands.js';

export type State = AgentChatState<unknown>;

export const FORMAT_VERSION = 2;

/** The state that the core assumes of a new agent. */
export function emptyState(): State {
  return {
    messages: [],
    error: null,
    status: 'idle',
    assistantStatus: 'idle',
    agentState: {},
    threadId: '',
    runId: '',
    hasOlder: false,
    interrupts: [],
    pendingToolCalls: [],
    steps: [],
    subagents: [],
    usage: [],
    canRetry: false,
    storageError: null,
  };
}

function sketchPart({ type, id, ...rest }: ContentPart, partId: string): Part {
  const part = { ...rest, id: partId, contentId: id };
  return (type === 'text' ? { ...part, type, status: 'done' } : { ...part, type: 'file', kind: type }) as Part;
}

function sketch(input: MessageInput): Message {
  const message = { extraInfo: {}, parts: [], status: 'done', ...input, content: input.content ?? '' } as Message;
  const { id, role, content, parts } = input as WireMessage & { parts?: Part[] };
  if (parts) return message;
  if (!content || role === 'tool' || role === 'reasoning' || role === 'activity') return message;
  const multipart = Array.isArray(content);
  const items = (multipart ? content : [{ type: 'text', text: content }]) as ContentPart[];
  // Anything else is for the core to upgrade or refuse, so it has to stay as it is.
  if (!items.every((item) => item && ('text' in item || 'source' in item))) return message;
  return {
    ...message,
    ...(multipart && { multipart }),
    content: items.map((item) => (item.type === 'text' ? item.text : '')).join(''),
    parts: items.map((item, i) => sketchPart(item, `${id}:${i}`)),
  };
}

export function withValue(root: unknown, [key, ...rest]: readonly (string | number)[], value: unknown): unknown {
  if (key === undefined) return value;
  const container = (typeof root === 'object' && root ? root : {}) as Record<string, unknown>;
  const child = withValue(container[key], rest, value);
  if (!Array.isArray(container)) return { ...container, [key]: child };
  return Object.assign(container.slice(), { [key === '-' ? container.length : key]: child });
}

function parse(text: string): SavedThread<unknown> | undefined {
  try {
    return JSON.parse(text.trim());
  } catch {
    return undefined;
  }
}

/** Checks only the outermost fields. */
export function readSaved(saved: unknown): SavedThread<unknown> {
  const thread = (typeof saved === 'string' ? parse(saved) : saved) as SavedThread<unknown> | undefined;
  if (!thread || ![1, FORMAT_VERSION].includes(thread.version) || !Array.isArray(thread.messages)) {
    throw new Error('importThread: the thread is damaged, or was saved in a newer format version.');
  }
  return thread;
}

function open(saved: unknown): State {
  const {
    threadId,
    messages,
    state: agentState = {},
    interrupts = [],
    status = 'idle',
    error = null,
  } = readSaved(saved);
  const opened = withMessages({ ...emptyState(), threadId, agentState, interrupts, status, error }, messages);
  return status === 'loading' ? stopped(opened) : { ...opened, canRetry: status === 'failed' || status === 'stopped' };
}

function withMessages(state: State, list: readonly MessageInput[]): State {
  const unnamed: Record<string, number> = {};
  const messages = list.map((input) => {
    if (input.id) return sketch(input);
    // As the core names them.
    unnamed[input.role] = (unnamed[input.role] ?? 0) + 1;
    return sketch({ ...input, id: unnamed[input.role] > 1 ? `${input.role}-${unnamed[input.role]}` : input.role });
  });
  const pendingToolCalls: ToolCallPart[] = [];
  for (const { parts } of messages) {
    for (const part of Array.isArray(parts) ? parts : [])
      if (part?.type === 'tool_call' && part.pending) pendingToolCalls.push(part);
  }
  return { ...state, messages, pendingToolCalls };
}

function stopped(state: State): State {
  const messages = state.messages.map((message) =>
    message.status === 'streaming' ? { ...message, status: 'stopped' as const } : message,
  );
  return { ...state, messages, status: 'stopped', assistantStatus: 'idle', canRetry: messages.length > 0 };
}

function loading(state: State, changed?: Partial<State>): State {
  return { ...state, ...changed, status: 'loading', assistantStatus: 'loading', error: null, canRetry: false };
}

export function preview(state: State, command: Command): State {
  const { messages } = state;
  switch (command.do) {
    case 'importThread':
      return open(command.saved);
    case 'reset':
      return emptyState();
    case 'setMessages':
      return withMessages(state, command.messages as MessageInput[]);
    case 'updateMessage':
      return {
        ...state,
        messages: messages.map((m) => (m.id === command.messageId ? { ...m, ...command.fields } : m)),
      };
    case 'cancelQueued':
      return { ...state, messages: messages.filter((m) => m.id !== command.messageId || m.status !== 'queued') };
    case 'setAgentState':
      return { ...state, agentState: withValue(state.agentState, command.path, command.value) };
    case 'stop':
      return state.status === 'loading' ? stopped(state) : state;
    case 'send':
      return loading(state, { messages: messages.concat(inputOf(command)) });
    case 'respondToTool':
      return loading(state, { pendingToolCalls: state.pendingToolCalls.filter(({ id }) => id !== command.toolCallId) });
    case 'regenerate':
    case 'editMessage':
    case 'retry':
    case 'connect':
    case 'request':
      return loading(state);
    default:
      return state;
  }
}

function inputOf(command: SendCommand): Message[] {
  const { input, attachments } = command;
  if (!input && !attachments?.length) return [];
  // The core takes these over, so the message keeps its key in the app's list.
  command.messageId ??= plainUuid();
  command.createdAt ??= Date.now();
  const content = attachments?.length ? [...(input ? [{ type: 'text', text: input }] : []), ...attachments] : input;
  const { messageId: id, createdAt } = command;
  return [{ ...sketch({ id, role: 'user', content }), status: 'queued', createdAt }];
}
