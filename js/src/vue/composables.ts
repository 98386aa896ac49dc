/* biome-ignore-all lint/correctness/useHookAtTopLevel: these are Vue's composables, not React's hooks. */

import { type InjectionKey, inject, type MaybeRefOrGetter, shallowRef, toRef, toValue } from 'vue';
import { openAgent } from '../agent/agent.js';
import { openStream } from '../agent/stream.js';
import { type AgentSource, declaredBy, missingAgent } from '../binding.js';
import type { Engine } from '../engine/engine.js';
import type { AgentMethods, StreamMethods } from '../types/agent.js';
import type { AnyTools, ToolSet } from '../types/declared.js';
import type { AgentOptions, StreamOptions } from '../types/options.js';
import type { AgentChatState, AgentState, StreamState } from '../types/state.js';
import type { Threads, ThreadsMethods, ThreadsState } from '../types/threads.js';
import type { AGUIExecutableTool } from '../types/tools.js';
import { withRawSchema, withRawSchemas } from './schemas.js';
import { onDispose, type Pacer, type Refs, useHandle } from './use-handle.js';

export interface UseAgentResult<State = AgentState, Tools extends ToolSet = AnyTools>
  extends Refs<AgentChatState<State, Tools>>,
    AgentMethods<State, Tools> {}

export interface UseStreamResult extends Refs<StreamState>, StreamMethods {}

export interface UseThreadsResult<State = AgentState, Tools extends ToolSet = AnyTools>
  extends Refs<ThreadsState>,
    ThreadsMethods<State, Tools> {}

export type UseAgent = <State = AgentState, Tools extends ToolSet = AnyTools>(
  source?: MaybeRefOrGetter<AgentSource<State, Tools>>,
) => UseAgentResult<State, Tools>;

export const PROVIDED: InjectionKey<UseAgentResult> = /* @__PURE__ */ Symbol();

export const providedAgent = (): UseAgentResult => inject(PROVIDED, null) ?? missingAgent();

export const createUseAgent =
  (engine: Engine, pacer?: Pacer): UseAgent =>
  (source) => {
    if (!source) return providedAgent() as never;
    const agent = useHandle(
      engine,
      (first) => openAgent(engine, first),
      () => withRawSchemas(declaredBy(toValue(source) as AgentOptions)),
      pacer,
    );
    const result: UseAgentResult = {
      ...agent,
      setTool: (tool) => agent.setTool(withRawSchema(tool)),
      setTools: (tools) => agent.setTools((tools as readonly AGUIExecutableTool[]).map(withRawSchema)),
    };
    return result as never;
  };

export const createUseThreads =
  ({ platform }: Engine) =>
  <State = AgentState, Tools extends ToolSet = AnyTools>(
    source: Threads<State, Tools>,
  ): UseThreadsResult<State, Tools> => {
    const state = shallowRef(source.getState());
    const show = (next: ThreadsState): void => {
      state.value = next;
    };
    // A server never ends the scope.
    if (!platform.isServer?.()) onDispose(source.subscribe(show));
    const { open, rename, remove, flush } = source;
    const refs = { threads: toRef(() => state.value.threads), error: toRef(() => state.value.error) };
    return { ...(refs as Refs<ThreadsState>), open, rename, remove, flush };
  };

export const createUseStream =
  (engine: Engine, pacer?: Pacer) =>
  (options: MaybeRefOrGetter<StreamOptions>): UseStreamResult =>
    useHandle(engine, (first) => openStream(engine, first), options, pacer);
