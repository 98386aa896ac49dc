/* biome-ignore-all lint/suspicious/noExplicitAny: these values have shapes that only the app knows. */
import type { AnyTools, ToolCall, ToolSet } from './declared.js';
import type { Interrupt, TokenUsage } from './state.js';

export type Metadata = Record<string, any>;

export type FileKind = 'image' | 'audio' | 'video' | 'document';

/** Where a file is: at a URL, inline as base64, or behind a provider's handle. */
export type FileSource =
  | { type: 'url'; value: string; mimeType?: string }
  | { type: 'data'; value: string; mimeType: string }
  | { type: 'file'; value: string; provider?: string; mimeType?: string };

/** An AG-UI content part, as used in attachments and tool results. */
export type ContentPart =
  | { type: 'text'; text: string; id?: string; metadata?: unknown }
  | { type: FileKind; source: FileSource; id?: string; metadata?: unknown };

interface PartBase {
  id: string;
  /** The AG-UI message that this part of an assistant message belongs to. */
  messageId?: string;
  /** The subagent that made this part. */
  subagentRunId?: string;
}

export interface TextPart extends PartBase {
  type: 'text';
  text: string;
  status: 'streaming' | 'done';
}

export interface ReasoningPart extends PartBase {
  type: 'reasoning';
  reason: string;
  status: 'streaming' | 'done';
}

export interface ToolCallPart extends PartBase {
  type: 'tool_call';
  name: string;
  rawArgs: string;
  /** The best parse so far while the status is `input-streaming`. */
  args: any;
  status: 'input-streaming' | 'input-available' | 'output-available' | 'output-error';
  /** For display: the handler's return value, or the server's result, parsed if it is JSON. */
  result?: any;
  /** The answer as the agent has it. Absent while the app withholds the result. */
  rawResult?: string;
  error?: string;
  /** The id of the `tool` message that is the app's answer. */
  answerId?: string;
  /** The server's answer, less its text, and its place among the answers. Store them with the part. */
  wire?: WireMessage;
  answerOrder?: number;
  /** A stop or a failure ended it before the app had run it, or before the server had answered it. */
  skipped?: true;
  /** What the call waits for: `respondToTool`, or a result from the app. */
  pending?: 'approval' | 'result';
  /** The app's handler is at work on it. */
  running?: true;
  /** The arguments never ended, so requests leave this call out. */
  incomplete?: true;
  metadata?: Metadata;
  encryptedValue?: string;
}

export interface ActivityPart extends PartBase {
  type: 'activity';
  activityType: string;
  content: Record<string, any>;
}

export interface FilePart extends PartBase {
  type: 'file';
  kind: FileKind;
  source: FileSource;
  metadata?: any;
}

/** A `CUSTOM` event that the plugin's `keepCustom` names. It is never sent. */
export interface CustomPart extends PartBase {
  type: 'custom';
  name: string;
  value: any;
}

export type Part<Tools extends ToolSet = AnyTools> =
  TextPart | ReasoningPart | ToolCall<Tools> | ActivityPart | FilePart | CustomPart;

export interface WireToolCall {
  id: string;
  type: 'function';
  function: { name: string; arguments: string };
  metadata?: Metadata;
  encryptedValue?: string;
}

interface Envelope {
  id: string;
  name?: string;
  metadata?: Metadata;
  encryptedValue?: string;
  encryptedValueType?: string;
  subagentRunId?: string;
  toolCallId?: string;
  error?: string;
}

/** A message as AG-UI writes it. */
export interface WireMessage extends Envelope {
  role: 'user' | 'assistant' | 'system' | 'developer' | 'tool' | 'reasoning' | 'activity';
  content?: string | ContentPart[] | Record<string, any>;
  toolCalls?: WireToolCall[];
  activityType?: string;
}

export type MessageStatus = 'queued' | 'streaming' | 'done' | 'stopped' | 'failed';

export interface Message<Tools extends ToolSet = AnyTools> extends Envelope {
  role: 'user' | 'assistant' | 'system' | 'developer' | 'tool';
  /** The text parts, joined. */
  content: string;
  parts: Part<Tools>[];
  /** The app's own data. It is never sent. */
  extraInfo: any;
  /** The AG-UI messages folded into this one, less what the parts hold. Store it with the message. */
  wire?: WireMessage[];
  /** The id that the server knows it by, if that is another. */
  wireId?: string;
  /** On a `tool` message that answers no call. */
  orphan?: true;
  /** `queued` is input that no request has carried. With `failed`, `error` says why. */
  status?: MessageStatus;
  /** Milliseconds since 1970. */
  createdAt?: number;
  runId?: string;
  usage?: TokenUsage[];
  /** The questions that the response ended with, and their answers. */
  interrupts?: Interrupt[];
  /** Set if the message has alternatives, for `switchBranch`. `index` counts from 0. */
  branch?: { index: number; count: number };
}

/** A part as an app may write it: only a call needs its id. */
export type PartInput =
  Loose<Exclude<Part, { type: 'tool_call' }>, 'id' | 'status'> | Loose<ToolCallPart, 'args' | 'status'>;

type Loose<Whole, Optional> = Whole extends unknown
  ? Omit<Whole, Optional & string> & Partial<Pick<Whole, Optional & keyof Whole>>
  : never;

/** What `setMessages` and `initialMessages` take: our messages, AG-UI's, or a mix. */
export type MessageInput =
  | (Partial<Omit<Message, 'parts'>> & Pick<Message, 'role'> & { parts?: PartInput[] })
  | (Omit<WireMessage, 'id'> & { id?: string; extraInfo?: any });
