// What the core asks of its host. docs/architecture.md says what each means.
import type { SavedStep } from '../types/state.js';

/** Tells of what has changed in the thread besides its state. A string among the steps is the key of one that is gone. */
export interface SaveEffect {
  do: 'save';
  /** The thread has been replaced, so nothing from before counts. */
  opened?: true;
  steps: ((SavedStep & { headers?: object }) | string)[];
  integers?: string[][];
  /** Go at the end of the last `integers`. */
  moreIntegers?: string[][];
  memory?: Record<string, string>;
  /** The keys of the state that show a prediction, each with its real value if it has one. */
  predicted?: [string, unknown?][];
  /** The key of the last step on the path, if the thread is stored. */
  head?: string;
}

export interface RequestEffect {
  do: 'request';
  id: number;
  /** A new request's body. A retry has none. */
  body?: string;
  headers?: Record<string, string>;
  unauthorized?: boolean;
  /** The field of the endpoint that says where it goes, if it is not a run. */
  route?: 'connect' | 'cancel' | 'history';
  about?: { threadId: string; runId: string; before?: string };
  /** On a fork of the thread, the id of the first message that is not from before it, or empty. */
  own?: string;
  /** The response starts afresh, and its frames go through `decode`. */
  decodes?: true;
}

export interface DecodeEffect {
  do: 'decode';
  id: number;
  frames: [data: string, name: string][];
  /** The body has ended cleanly. */
  ends?: true;
}

export interface SettleEffect {
  do: 'settle';
  id: number;
  result?: unknown;
  error?: string;
}

export interface ToolEffect {
  do: 'validate' | 'run' | 'transform';
  id: number;
  toolCallId: string;
  toolCallName: string;
  args: unknown;
  /** What has to be stored before the handler starts. */
  claim?: string;
  result?: unknown;
}

export interface EmitEffect {
  do: 'emit';
  id: number;
  name: string;
  payload?: unknown;
}

/** Calls `prepareRequest`, or the history's `read`, on the body. */
export interface BodyEffect {
  do: 'prepare' | 'page';
  id: number;
  body?: string;
}

export interface TimerEffect {
  do: 'timer';
  id: number;
  ms: number;
}

export interface BareEffect {
  do: 'continue' | 'release' | 'render';
  id: number;
}

/** Drops the effects that have not been carried out, and releases those that are under way. */
export interface CancelEffect {
  do: 'cancel';
}

/** What waits its turn in an agent's queue, which `save` and `cancel` do not. Answers quote its id. */
export type Effect =
  RequestEffect | ToolEffect | EmitEffect | DecodeEffect | SettleEffect | BodyEffect | TimerEffect | BareEffect;
