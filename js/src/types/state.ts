import type { AnyTools, PendingToolCall, ToolSet } from './declared.js';
import type { Message, Metadata, Part } from './messages.js';

// biome-ignore lint/suspicious/noExplicitAny: the default for apps that do not type their state.
export type AgentState = Record<string, any>;

export type Status = 'idle' | 'loading' | 'success' | 'failed' | 'stopped';

export type AssistantStatus = 'idle' | 'loading' | 'reasoning' | 'answering' | 'tool_calling';

export interface AgentError {
  message: string;
  kind: 'agent' | 'http' | 'network' | 'timeout' | 'truncated' | 'protocol' | 'limit' | 'wasm' | 'storage';
  code?: string;
  status?: number;
  body?: string;
  retryable: boolean;
}

/** Another name for `AgentError`. */
export type AIErrorOptions = AgentError;

export interface ResumeEntry {
  interruptId: string;
  status: 'resolved' | 'cancelled';
  payload?: unknown;
  metadata?: Metadata;
}

export interface Interrupt {
  id: string;
  reason: string;
  message?: string;
  toolCallId?: string;
  responseSchema?: Record<string, unknown>;
  expiresAt?: string;
  subagentRunId?: string;
  metadata?: Metadata;
  /** The answer given so far. Answers go out together, once every interrupt has one. */
  answer?: ResumeEntry;
}

export interface Step {
  name: string;
  /** `stopped`: the response ended first. */
  status: 'running' | 'done' | 'stopped';
  subagentRunId?: string;
}

export interface Subagent {
  subagentRunId: string;
  name: string;
  status: 'running' | 'done' | 'suspended' | 'error' | 'stopped';
  description?: string;
  parentSubagentRunId?: string;
  parentToolCallId?: string;
  parentMessageId?: string;
  result?: unknown;
  error?: string;
}

export interface TokenUsage {
  provider?: string;
  model?: string;
  inputTokens?: number;
  outputTokens?: number;
  totalTokens?: number;
  reasoningTokens?: number;
  cachedInputTokens?: number;
  cacheWriteInputTokens?: number;
}

export interface AgentChatState<State = AgentState, Tools extends ToolSet = AnyTools> {
  messages: Message<Tools>[];
  error: AgentError | null;
  status: Status;
  assistantStatus: AssistantStatus;
  agentState: State;
  /** Empty until the engine has loaded, unless the app chose the id. */
  threadId: string;
  /** The latest run, or empty. */
  runId: string;
  /** Whether `loadOlder()` has a page to load. It is known once a page has been read. */
  hasOlder: boolean;
  interrupts: Interrupt[];
  pendingToolCalls: PendingToolCall<Tools>[];
  /** The steps of the current turn. */
  steps: Step[];
  /** The subagents that this thread has seen since it was opened. */
  subagents: Subagent[];
  /** What the runs of the current turn reported, in order. */
  usage: TokenUsage[];
  /** Whether `retry()` has something to go on with. */
  canRetry: boolean;
  /** Why the thread could not be read or stored. A failed save is tried again. */
  storageError: AgentError | null;
}

export interface StreamState {
  parts: Part[];
  status: Status;
  assistantStatus: AssistantStatus;
  error: AgentError | null;
}

/** What a saved thread holds of an input or a response besides its messages. Store it as it is. */
export interface SavedStep {
  key: string;
  parent?: string;
  /** The id of its message, if that is among the thread's `messages`. */
  id?: string;
  /** Its messages, if they are not. */
  messages?: Message[];
}

/** Plain JSON. Calls that wait for approval are marked in `messages`. The optional fields came with format 2. */
export interface SavedThread<State = AgentState> {
  version: 1 | 2;
  threadId: string;
  /** The branch that shows. */
  messages: Message[];
  state: State;
  interrupts: Interrupt[];
  status?: Status;
  error?: AgentError | null;
  steps?: SavedStep[];
  /** The exact digits, and the paths, of integers in `state` that JavaScript has rounded. */
  integers?: string[][];
}
