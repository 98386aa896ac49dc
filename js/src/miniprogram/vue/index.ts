// There are no components here: uni-app compiles templates to WXML, and has no render functions.
import { createUseAgent, createUseStream, createUseThreads } from '../../vue/composables.js';
import { createUseAgentSelector } from '../../vue/selector.js';
import { engine } from '../platform.js';
import { paceTokens } from './tokens.js';

export type { UseAgentResult, UseStreamResult, UseThreadsResult } from '../../vue/composables.js';
export { useAgentContext, useTool } from '../../vue/lending.js';
export * from '../common.js';

/**
 * With options, a conversation that lasts as long as the current component or effect scope.
 * With an agent, a view of it, which follows a ref or a getter to the next agent.
 */
export const useAgent = /* @__PURE__ */ createUseAgent(engine, paceTokens);

/** A ref that changes only when what `select` returns holds something else. */
export const useAgentSelector = /* @__PURE__ */ createUseAgentSelector(useAgent);

/** The list of what `createThreads` returned, and its methods. */
export const useThreads = /* @__PURE__ */ createUseThreads(engine);

/** One answer at a time, with no history and no tools. */
export const useStream = /* @__PURE__ */ createUseStream(engine, paceTokens);
