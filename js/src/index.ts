import { openAgent } from './agent/agent.js';
import { start } from './agent/handle.js';
import { openStream } from './agent/stream.js';
import { openThreads } from './threads/threads.js';
import type { Agent, Stream } from './types/agent.js';
import type { AnyTools, Infers, ToolSet } from './types/declared.js';
import type { AgentOptions, StreamOptions } from './types/options.js';
import type { AgentState } from './types/state.js';
import type { Threads, ThreadsOptions } from './types/threads.js';
import { wholeEngine } from './web/whole.js';

export * from './common.js';

/** A conversation with an AG-UI agent, for use without a framework. Call `dispose` when it is no longer needed. */
export function createAgent<State = AgentState, Tools extends ToolSet = AnyTools>(
  options: AgentOptions<State, Tools> | Infers<Tools>,
): Agent<State, Tools> {
  return start(openAgent(wholeEngine(), options as AgentOptions<State>)) as never;
}

/** A list of conversations, each with an agent that runs on while nobody shows it. */
export function createThreads<State = AgentState, Tools extends ToolSet = AnyTools>(
  options: ThreadsOptions<State, Tools> | Infers<Tools>,
): Threads<State, Tools> {
  return openThreads(wholeEngine(), options as ThreadsOptions<State>) as never;
}

/** One answer at a time, with no history and no tools. */
export function createStream(options: StreamOptions): Stream {
  return start(openStream(wholeEngine(), options));
}
