import { elements } from '../web/elements.js';
import { engine } from '../web/platform.js';
import { createMessages } from './messages.js';
import { createAgentMixin, createStreamMixin } from './mixins.js';
import { createParts } from './parts.js';

export * from '../common.js';
export type { Mixin, MixinAgent, MixinOptions, MixinStream } from './mixins.js';

/** Gives each instance of a component its own conversation, or a view of an existing agent, as `this.agent`. */
export const AgentMixin = /* @__PURE__ */ createAgentMixin(engine);

/** Gives each instance one answer at a time, with no history and no tools, as `this.stream`. */
export const StreamMixin = /* @__PURE__ */ createStreamMixin(engine);

/** The parts of a message, each through the scoped slot for its type. */
export const Parts = /* @__PURE__ */ createParts(elements);

/** The messages of a mixin's `agent`. A token renders only its own part. */
export const Messages = /* @__PURE__ */ createMessages(elements, Parts);
