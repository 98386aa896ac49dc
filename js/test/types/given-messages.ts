// An app that describes messages with types of its own, in which `parts` and the ids of parts are optional or absent.
import {
  type AGUIExecutableTool,
  AGUIPlugin,
  type AGUIPluginOptions,
  type AgentChatState,
  type AgentState,
  type AIErrorOptions,
  type BackendToolHandler,
  createAgent,
  type FrontendToolHandler,
  type Message,
} from 'agui-wasm';
import { expectTypeOf } from 'vitest';
import { api } from './shop.js';

type Progress = 'streaming' | 'done';

interface OwnCall {
  type: 'tool_call';
  id: string;
  name: string;
  rawArgs: string;
  args: unknown;
  status: 'input-streaming' | 'input-available' | 'output-available' | 'output-error';
  result?: unknown;
}

interface OwnMessage {
  id: string;
  role: 'user' | 'assistant' | 'system' | 'tool';
  content?: string;
  extraInfo: unknown;
  parts?: (
    | { type: 'text'; text: string; status: Progress }
    | { type: 'reasoning'; reason: string; status: Progress }
    | OwnCall
  )[];
  toolCallId?: string;
}

declare const own: OwnMessage[];
const agent = createAgent({ api, initialMessages: own });
const { messages, error } = agent.getState();

agent.setMessages(own);
agent.setMessages((current) => [...current, ...own]);
agent.setMessages([...messages, { id: 'a', role: 'tool', content: '1', toolCallId: 'c', extraInfo: {} }]);
agent.setMessages([{ role: 'assistant', parts: [{ type: 'text', text: 'Hi' }] }]);
// @ts-expect-error a call needs its id
agent.setMessages([{ role: 'assistant', parts: [{ type: 'tool_call', name: 'f', rawArgs: '{}' }] }]);
// @ts-expect-error a text part needs its text
agent.setMessages([{ role: 'assistant', parts: [{ type: 'text' }] }]);

expectTypeOf(error).toEqualTypeOf<AIErrorOptions | null>();
expectTypeOf<AgentChatState['error']>().toEqualTypeOf<AIErrorOptions | null>();
// What the agent gives back always has them.
expectTypeOf<Message['parts'][number]['id']>().toEqualTypeOf<string>();

declare const handler: FrontendToolHandler | BackendToolHandler | undefined;
declare const type: 'frontend' | 'backend' | undefined;
const tool: AGUIExecutableTool = { name: 'f', description: '', parameters: {} as object, type, handler };
const options: AGUIPluginOptions = {
  tools: [tool],
  toolTimeout: 1,
  onAgentStateChange: (_state: AgentState, _before: AgentState) => {},
};
createAgent({ api, mode: 'stream', plugins: [new AGUIPlugin(options)] });
