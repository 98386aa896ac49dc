import type { ConfigureCommand } from '../agent/commands.js';
import type { Files } from '../agent/files.js';
import type { Settings } from '../agent/settings.js';
import type { AGUIPlugin } from '../plugin.js';
import type { AGUIExecutableTool, FrontendTool, StandardSchema } from '../types/tools.js';

const SAMPLE_SIZE = 256;

export function standardOf(tool: AGUIExecutableTool): StandardSchema['~standard'] | undefined {
  return tool.parameters?.['~standard'];
}

const ADVICE: Record<string, string> = {
  zod: 'one from "zod" 4.2 or later, not "zod/mini"',
  valibot: 'wrap it in toStandardJsonSchema from "@valibot/to-json-schema"',
};

const jsonSchemas = new WeakMap<object, unknown>();

function jsonSchemaOf(tool: AGUIExecutableTool): unknown {
  const standard = standardOf(tool);
  if (!standard) return tool.parameters;
  if (!standard.jsonSchema) {
    throw new TypeError(
      `The schema of the tool ${tool.name} offers no JSON Schema. Give a JSON Schema, or ${
        ADVICE[standard.vendor ?? ''] ?? 'a schema that implements Standard JSON Schema'
      }.`,
    );
  }
  if (!jsonSchemas.has(tool.parameters))
    jsonSchemas.set(tool.parameters, standard.jsonSchema.input({ target: 'draft-07' }));
  return jsonSchemas.get(tool.parameters);
}

/** All that the core decides by. Functions become flags. */
export function configurationOf(settings: Settings, files: Files): ConfigureCommand {
  const { context, forwardedProps, prepareRequest, mode, plugins } = settings.options;
  const { idleTimeout, retries, resume, headers, connect, cancel, history, sends, fork, decode } = settings.endpoint();
  if (mode && mode !== 'stream') throw new TypeError(`There is no mode "${mode}". The only one is "stream".`);
  if (plugins?.some(isForeign)) throw new TypeError('Each of the plugins must be an AGUIPlugin from agui-wasm.');
  const events = Array.from(settings.listeners.keys());
  if (settings.plugins().some((plugin) => plugin.onAgentStateChange)) events.push('stateChange');
  const { toolTimeout, strict, autoContinue, maxToolRounds, keepCustom } = Object.assign({}, ...settings.plugins());
  return {
    do: 'configure',
    toolTimeout: finite(toolTimeout),
    maxToolRounds: finite(maxToolRounds),
    strict,
    autoContinue,
    keepCustom,
    context: settings.lent?.addContext(context) ?? context,
    forwardedProps,
    events,
    renders: Array.from(settings.views).some((view) => view.rendered),
    prepares: !!prepareRequest,
    endpoint: {
      idleTimeout: finite(idleTimeout),
      retries: finite(retries),
      resume,
      sends,
      fork,
      refreshes: typeof headers === 'function',
      connect: connect && true,
      cancel: cancel && true,
      history: history && true,
      decodes: decode && true,
    },
    tools: Array.from(settings.tools().values(), describeTool),
    files: files.data.size ? Array.from(files.data, describeFile) : undefined,
  };
}

const isForeign = (plugin: AGUIPlugin<unknown>): boolean =>
  plugin?.protocol !== 'ag-ui' && Object.keys(plugin ?? {}).join() !== 'options';

function describeTool(tool: AGUIExecutableTool): object {
  const { name, description, type, timeout, handler, needsApproval, followUp } = tool as FrontendTool;
  return {
    name,
    description,
    type,
    followUp,
    timeout: finite(timeout),
    parameters: jsonSchemaOf(tool),
    hasHandler: !!handler,
    needsApproval: !!needsApproval,
    validates: !!standardOf(tool),
  };
}

// JSON would turn Infinity into null, and so into the default.
function finite(limit: number | undefined): number | undefined {
  return limit && Math.min(limit, Number.MAX_VALUE);
}

/** What the core knows a server's echo of a file by. core/internal/history/files.go reads it. */
function describeFile([token, data]: [string, string]): unknown[] {
  const stride = Math.floor(data.length / SAMPLE_SIZE);
  const sample = Array.from({ length: SAMPLE_SIZE }, (_, i) => data[i * stride]).join('');
  return [token, data.length, data.slice(-64), sample];
}
