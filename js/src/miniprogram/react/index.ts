import { createUseAgent, createUseStream } from '../../react/hooks.js';
import { createMessages } from '../../react/messages.js';
import { createParts } from '../../react/parts.js';
import type { Elements } from '../../views/elements.js';
import { engine } from '../platform.js';

export { type UseAgentResult, type UseStreamResult, type UseThreadsResult, useThreads } from '../../react/hooks.js';
export { useAgentContext, useTool } from '../../react/lending.js';
export type { MessagesProps } from '../../react/messages.js';
export type { PartsProps } from '../../react/parts.js';
export { AgentProvider, type AgentProviderProps } from '../../react/provider.js';
export { useAgentSelector } from '../../react/selector.js';
export * from '../common.js';

// In a mini-program, Taro's `View` is this string.
const elements: Elements = { box: 'view' };

/**
 * With options, a conversation that lasts as long as the component, in which the newest options count.
 * With an agent, a view of that agent, and with nothing, of the provider's.
 */
export const useAgent = /* @__PURE__ */ createUseAgent(engine);

/** One answer at a time, with no history and no tools. */
export const useStream = /* @__PURE__ */ createUseStream(engine);

/** The parts of a message, each through the function that is given for its type or its tool. */
export const Parts = /* @__PURE__ */ createParts(elements);

/** A thread's messages. A token renders one part, however many there are. */
export const Messages = /* @__PURE__ */ createMessages(elements, Parts);
