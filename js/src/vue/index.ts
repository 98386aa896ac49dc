import { elements } from '../web/elements.js';
import { wholeEngine } from '../web/whole.js';
import { createUseAgent, createUseStream, createUseThreads } from './composables.js';
import { createMessages } from './messages.js';
import { createParts } from './parts.js';
import { createAgentProvider } from './provider.js';
import { createUseAgentSelector } from './selector.js';

export * from '../common.js';
export type { UseAgentResult, UseStreamResult, UseThreadsResult } from './composables.js';
export { useAgentContext, useTool } from './lending.js';
export type { MessagesProps } from './messages.js';
export type { PartsProps } from './parts.js';
export type { AgentProviderProps } from './provider.js';

const engine = /* @__PURE__ */ wholeEngine();

/**
 * With options, a conversation that lasts as long as the current component or effect scope.
 * With an agent, a view of it, which follows a ref or a getter to the next agent. With nothing, the provider's.
 */
export const useAgent = /* @__PURE__ */ createUseAgent(engine);

/** A ref that changes only when what `select` returns holds something else. */
export const useAgentSelector = /* @__PURE__ */ createUseAgentSelector(useAgent);

/** The list of what `createThreads` returned, and its methods. */
export const useThreads = /* @__PURE__ */ createUseThreads(engine);

/** One answer at a time, with no history and no tools. */
export const useStream = /* @__PURE__ */ createUseStream(engine);

/** Makes `agent` optional in the composables and components below it. */
export const AgentProvider = /* @__PURE__ */ createAgentProvider(useAgent);

/** The parts of a message, each through the slot for its type or the `render` of its tool. */
export const Parts = /* @__PURE__ */ createParts(elements);

/** A thread's messages. A token renders only its own part. */
export const Messages = /* @__PURE__ */ createMessages(elements, AgentProvider, Parts);
