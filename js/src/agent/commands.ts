// What a host tells the core. core/internal/thread/commands.go reads these, and checks what comes from the app.
import type { MessageInput } from '../types/messages.js';
import type { SendParams } from '../types/options.js';
import type { AgentChatState } from '../types/state.js';

interface Named<Name extends string> {
  do: Name;
  /** Gives the members that depend on the state anew, if a stored thread has taken the place of its preview. */
  redo?(): object;
}

/** Members of a command that a listener may give. */
interface FromListener {
  /** The id of the `emit` effect whose listener is running. */
  listener?: number;
}

export interface SendCommand extends Named<'send'>, SendParams, FromListener {
  type?: 'tools';
  headers?: Record<string, string>;
  /** What the preview has shown the input with. */
  messageId?: string;
  createdAt?: number;
  /** The app has stopped the agent since, so the input is only queued. */
  stopped?: boolean;
}

export interface RegenerateCommand extends Named<'regenerate'> {
  messageId?: string;
}

export interface EditMessageCommand extends Named<'editMessage'> {
  messageId: string;
  input: string;
}

export interface SwitchBranchCommand extends Named<'switchBranch'> {
  messageId: string;
  index: number;
}

export interface CancelQueuedCommand extends Named<'cancelQueued'> {
  messageId: string;
}

export interface UpdateMessageCommand extends Named<'updateMessage'> {
  messageId: string;
  fields: { extraInfo?: unknown };
}

export interface RespondToToolCommand extends Named<'respondToTool'> {
  toolCallId: string;
  approved: boolean;
  reason?: string;
}

export interface StopCommand extends Named<'stop'> {
  /** Leaves the run going at the server. */
  disconnects?: true;
}

export interface ConnectCommand extends Named<'connect'> {
  /** The thread has just opened, so only an unfinished run is worth a request. */
  unasked?: true;
}

export interface SideRequestCommand extends Named<'request'>, Pick<SendParams, 'context' | 'forwardedProps'> {}

export interface SetMessagesCommand extends Named<'setMessages'>, FromListener {
  /** A `null` stands for the next run of `kept`. */
  messages: readonly (MessageInput | null)[];
  kept?: [row: number, count: number, extraInfo?: unknown][];
  /** The ids of messages that the app had not rendered when it made the list. */
  unseen: string[];
}

export interface SetAgentStateCommand extends Named<'setAgentState'> {
  path: (string | number)[];
  value: unknown;
  /** A person's typing caused it, so it is no handler's. */
  typed?: boolean;
}

export interface ImportThreadCommand extends Named<'importThread'> {
  /** A saved thread, or its text. */
  saved: unknown;
  /** Where it is from, if not from the app's own call. The core does not read it. */
  from?: 'options' | 'storage' | 'rest' | 'crash';
  /** What the agent remembers of calls. */
  memory?: Record<string, unknown>;
  progress?: Pick<AgentChatState, 'steps' | 'subagents' | 'usage'>;
  /** The answer to `getAgenda`, from before the agent left the engine. */
  agenda?: unknown;
  /** The agent exists for one side request. */
  aside?: true;
}

export type Opening = (ImportThreadCommand | Named<'reset'>) & {
  /** The host stores the thread, so another tab may have it open. */
  stores?: boolean;
};

export interface ConfigureCommand extends Named<'configure'>, Pick<SendParams, 'context' | 'forwardedProps'> {
  toolTimeout?: number;
  maxToolRounds?: number;
  strict?: boolean;
  autoContinue?: boolean;
  keepCustom?: readonly string[];
  /** The events that have listeners. */
  events: string[];
  renders: boolean;
  prepares: boolean;
  endpoint: object;
  tools: object[];
  files?: unknown[][];
}

export interface FailCommand extends Named<'fail'> {
  error: string;
}

/** Merges two tabs' versions of a record. It needs no thread. */
export interface MergeCommand extends Named<'merge'> {
  base: unknown;
  first: unknown;
  second: unknown;
}

interface AnswerTo<Name extends string> extends Named<Name> {
  /** The effect's. */
  id: number;
}

export interface HeadAnswer extends AnswerTo<'head'> {
  status?: number;
  contentType?: string | null;
  retryAfter?: string | null;
}

export interface EndAnswer extends AnswerTo<'end'> {
  error?: string;
  /** The error is the app's, and not the network's. */
  misused?: boolean;
}

export interface DoneAnswer extends AnswerTo<'done'> {
  result?: unknown;
  error?: string;
  /** Another tab has claimed the call. */
  taken?: true;
}

export type Command =
  | SendCommand
  | RegenerateCommand
  | EditMessageCommand
  | SwitchBranchCommand
  | CancelQueuedCommand
  | UpdateMessageCommand
  | RespondToToolCommand
  | StopCommand
  | ConnectCommand
  | SideRequestCommand
  | SetMessagesCommand
  | SetAgentStateCommand
  | Opening
  | ConfigureCommand
  | FailCommand
  | MergeCommand
  | Named<'retry' | 'loadOlder' | 'closeApprovals' | 'getWireMessages' | 'getAgenda'>
  | HeadAnswer
  | EndAnswer
  | DoneAnswer
  | AnswerTo<'timer' | 'continue'>;

export const opensThread = (command: Command): command is Opening =>
  command.do === 'importThread' || command.do === 'reset';

export const originOf = (command?: Command): ImportThreadCommand['from'] =>
  command?.do === 'importThread' ? command.from : undefined;
