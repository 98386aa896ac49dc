'use client';

import { elements } from '../web/elements.js';
import { engine } from '../web/platform.js';
import { createUseAgent, createUseStream } from './hooks.js';
import { createMessages } from './messages.js';
import { createParts } from './parts.js';

export * from '../common.js';
export { type UseAgentResult, type UseStreamResult, type UseThreadsResult, useThreads } from './hooks.js';
export { useAgentContext, useTool } from './lending.js';
export type { MessagesProps } from './messages.js';
export type { PartsProps } from './parts.js';
export { AgentProvider, type AgentProviderProps } from './provider.js';
export { useAgentSelector } from './selector.js';

/**
 * With options, a conversation that lasts as long as the component, in which the newest options count.
 * With an agent, a view of that agent, and with nothing, of the provider's. The methods change only with the agent.
 * The component renders when a field that it has read changes.
 */
export const useAgent = /* @__PURE__ */ createUseAgent(engine);

/** One answer at a time, with no history and no tools. */
export const useStream = /* @__PURE__ */ createUseStream(engine);

/** The parts of a message, each through the function that is given for its type or its tool. */
export const Parts = /* @__PURE__ */ createParts(elements);

/** A thread's messages. A token renders only its own part. */
export const Messages = /* @__PURE__ */ createMessages(elements, Parts);
