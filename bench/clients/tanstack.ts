import { ChatClient, fetchServerSentEvents } from '@tanstack/ai-client';
import { ENDPOINT, networkOf } from '../workloads/network.js';
import { INPUT } from '../workloads/pieces.js';
import { type Client, ignore, imagePart } from './client.js';
import { textOf, toUIMessage } from './tanstack-messages.js';

export const client: Client = async (work) => {
  // Its ChatClient keeps no agent state.
  if (work.expect.state) return undefined;
  const network = networkOf(work);
  let heard = '';
  const initialMessages = work.history.map(toUIMessage);
  if (work.earlierFile) initialMessages[0].parts.push(imagePart(work.earlierFile));
  const chat = new ChatClient({
    threadId: 't',
    connection: fetchServerSentEvents(ENDPOINT, { fetchClient: network.fetch }),
    initialMessages,
    onMessagesChange: ignore,
    onChunk: work.expect.heard
      ? (event) => {
          if (event.type === 'TEXT_MESSAGE_CONTENT') heard += event.delta;
        }
      : undefined,
  });
  chat.attach();
  const input = work.attachment
    ? { content: [{ type: 'text' as const, content: INPUT }, imagePart(work.attachment)] }
    : INPUT;
  return async () => {
    await chat.sendMessage(input);
    const messages = chat.getMessages();
    const last = messages.at(-1)?.parts.at(-1);
    const parts = () => messages.flatMap((message) => message.parts);
    return {
      text: last?.type === 'text' && last.content,
      args: last?.type === 'tool-call' && JSON.parse(last.arguments),
      request: network.request,
      heard,
      get reasoning() {
        return parts().find((part) => part.type === 'thinking')?.content;
      },
      get calls() {
        const calls = parts().filter((part) => part.type === 'tool-call');
        return calls.map((call) => ({ args: JSON.parse(call.arguments), result: call.output }));
      },
      get thread() {
        return messages.map(textOf);
      },
      get subagents() {
        const cards = parts().filter((part) => part.type === 'subagent');
        return Object.fromEntries(cards.map(({ subagent }) => [subagent.id, subagent.messages.map(textOf).join('')]));
      },
    };
  };
};
