// A workload is one AG-UI run: the history before it, its events, how the network
// groups them, and what a correct client ends up with.

export type WireEvent = { type: string } & Record<string, unknown>;

export interface PlainMessage {
  id: string;
  role: 'user' | 'assistant';
  content: string;
}

/** What a client holds after the run. */
export interface Outcome {
  /** Of the last part of the last message. */
  text?: unknown;
  args?: unknown;
  state?: unknown;
  reasoning?: unknown;
  /** Each tool call's `{ args, result }`. */
  calls?: unknown;
  /** The text of each message. */
  thread?: unknown;
  /** Each subagent's text, by its run id. */
  subagents?: unknown;
  /** The text deltas that the listener got, joined. */
  heard?: unknown;
  /** The body of the request. */
  request?: unknown;
}

export interface Workload {
  history: PlainMessage[];
  events: WireEvent[];
  /** Without it, each event is a chunk. */
  chunkBytes?: number;
  /** Writes an event as JSON. */
  stringify?: (event: object) => string;
  /** A PNG file's base64, which the request must carry. */
  attachment?: string;
  /** The same for one that the first message of the history has. */
  earlierFile?: string;
  /** The AI SDK's protocol has nothing like it. */
  aguiOnly?: boolean;
  expect: Outcome;
  /** The agent state, where that is beside the point: a client that keeps none still takes part. */
  incidentalState?: unknown;
}

export type Random = () => number;

/** `scale` multiplies the size. */
export type Generator = (random: Random, scale: number) => Workload;

export function seeded(seed: number): Random {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}
