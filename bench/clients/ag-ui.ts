import { HttpAgent } from '@ag-ui/client';
import { ENDPOINT, networkOf } from '../workloads/network.js';
import { INPUT } from '../workloads/pieces.js';
import { type Client, historyOf, ignore, imagePart } from './client.js';

export const client: Client = async (work) => {
  const network = networkOf(work);
  const agent = new HttpAgent({ url: ENDPOINT, fetch: network.fetch, initialMessages: historyOf(work) });
  agent.subscribe({ onMessagesChanged: ignore, onStateChanged: ignore });
  let heard = '';
  if (work.expect.heard) {
    agent.subscribe({
      onEvent({ event }) {
        if (event.type === 'TEXT_MESSAGE_CONTENT') heard += event.delta;
      },
    });
  }
  const content = work.attachment ? [{ type: 'text' as const, text: INPUT }, imagePart(work.attachment)] : INPUT;
  return async () => {
    agent.addMessage({ id: 'u', role: 'user', content });
    await agent.runAgent();
    const { messages, state } = agent;
    const last = messages[messages.length - 1];
    const call = last.role === 'assistant' && last.toolCalls?.[0];
    const resultOf = (id: string): unknown =>
      JSON.parse(String(messages.find((message) => message.role === 'tool' && message.toolCallId === id)?.content));
    return {
      text: last.content,
      args: call && JSON.parse(call.function.arguments),
      state,
      request: network.request,
      heard,
      get reasoning() {
        return messages.find(({ role }) => role === 'reasoning')?.content;
      },
      get calls() {
        return messages
          .flatMap((message) => (message.role === 'assistant' && message.toolCalls) || [])
          .map((made) => ({ args: JSON.parse(made.function.arguments), result: resultOf(made.id) }));
      },
      get thread() {
        return messages.map((message) => message.content);
      },
      get subagents() {
        const delegated = messages.filter((message) => message.subagentRunId);
        return Object.fromEntries(delegated.map((message) => [message.subagentRunId, message.content]));
      },
    };
  };
};
