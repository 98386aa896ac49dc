export {
  AgentBehavior,
  type BehaviorAgent,
  type BehaviorOptions,
  type BehaviorStream,
  StreamBehavior,
} from './behaviors.js';
export * from './common.js';
export { type Format, inPieces } from './format.js';
export type { Shown } from './view.js';
