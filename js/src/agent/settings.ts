import type { AGUIPluginOptions } from '../plugin.js';
import type { Endpoint } from '../types/endpoint.js';
import type { AgentOptions } from '../types/options.js';
import type { AGUIExecutableTool } from '../types/tools.js';
import type { Lent } from '../views/loans.js';
import type { View } from './handle.js';

export type Options = AgentOptions<unknown>;

/** What the app has set. It is read at the moment of use, so the newest always counts. */
export class Settings {
  options: Options;
  /** From `setTools` and `setTool`. */
  runtimeTools: readonly AGUIExecutableTool[] = [];
  /** From `useTool` and `useAgentContext`, whose code an app that uses neither does not download. */
  lent?: Lent;
  readonly listeners = new Map<string, Set<(payload: unknown) => unknown>>();

  /** The bindings that show the agent. */
  readonly views = new Set<View>();

  constructor(options: Options) {
    this.options = options;
  }

  endpoint(): Endpoint {
    const endpoint = this.options.api?.chatEndpoint;
    if (!endpoint && endpoint !== '')
      throw new TypeError('The options need api.chatEndpoint, or for a stream api.streamEndpoint.');
    return typeof endpoint === 'string' ? { url: endpoint } : endpoint;
  }

  plugins(): AGUIPluginOptions<unknown>[] {
    return (this.options.plugins ?? []).map((plugin) => plugin?.options ?? {});
  }

  /** By name. A later source overrides an earlier one. */
  tools(): Map<string, AGUIExecutableTool> {
    const tools = new Map<string, AGUIExecutableTool>();
    for (const source of [...this.plugins().map((plugin) => plugin.tools), this.runtimeTools, this.lent?.tools()]) {
      for (const tool of source ?? []) tools.set(tool.name, tool);
    }
    return tools;
  }
}
