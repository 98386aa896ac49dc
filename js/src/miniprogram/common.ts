// What every entry for mini-programs exports besides its own.
export { defineTool } from '../define-tool.js';
export { AGUIPlugin, type AGUIPluginOptions } from '../plugin.js';
export { memoryStorage } from '../storage/memory.js';
export type * from '../types/index.js';
export { createAgent, createThreads } from './agents.js';
export { configureWasm } from './binary.js';
export { wxStorage } from './storage.js';
