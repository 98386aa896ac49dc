export { defineTool } from '../define-tool.js';
export { AGUIPlugin, type AGUIPluginOptions } from '../plugin.js';
export { memoryStorage } from '../storage/memory.js';
export type * from '../types/index.js';
export { createAgent, createThreads } from './agents.js';
export {
  AgentBehavior,
  type BehaviorAgent,
  type BehaviorOptions,
  type BehaviorStream,
  StreamBehavior,
} from './behaviors.js';
export { configureWasm } from './binary.js';
export { type Format, inPieces } from './format.js';
export { wxStorage } from './storage.js';
export type { Shown } from './view.js';
