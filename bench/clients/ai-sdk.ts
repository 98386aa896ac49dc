import { AbstractChat, type ChatState, DefaultChatTransport, type FileUIPart, isToolUIPart, type UIMessage } from 'ai';
import { ENDPOINT, networkOf } from '../workloads/network.js';
import { INPUT } from '../workloads/pieces.js';
import type { WireEvent } from '../workloads/workload.js';
import type { Client } from './client.js';

class Chat extends AbstractChat<UIMessage> {}

const filePart = (data: string): FileUIPart => ({
  type: 'file',
  mediaType: 'image/png',
  url: `data:image/png;base64,${data}`,
});

/** The AI SDK does not speak AG-UI, so it gets the same deltas in its own stream format. */
function translate(events: WireEvent[]): WireEvent[] {
  const toolName = 'draw_table';
  let args = '';
  return events.flatMap(({ type, messageId: id, toolCallId, delta, content }): WireEvent | [] => {
    switch (type) {
      case 'RUN_STARTED':
        return { type: 'start' };
      case 'RUN_FINISHED':
        return { type: 'finish' };
      case 'TEXT_MESSAGE_START':
        return { type: 'text-start', id };
      case 'TEXT_MESSAGE_CONTENT':
        return { type: 'text-delta', id, delta };
      case 'TEXT_MESSAGE_END':
        return { type: 'text-end', id };
      case 'REASONING_START':
      case 'REASONING_END':
        return [];
      case 'REASONING_MESSAGE_START':
        return { type: 'reasoning-start', id };
      case 'REASONING_MESSAGE_CONTENT':
        return { type: 'reasoning-delta', id, delta };
      case 'REASONING_MESSAGE_END':
        return { type: 'reasoning-end', id };
      case 'TOOL_CALL_START':
        args = '';
        return { type: 'tool-input-start', toolCallId, toolName };
      case 'TOOL_CALL_ARGS':
        args += delta;
        return { type: 'tool-input-delta', toolCallId, inputTextDelta: delta };
      case 'TOOL_CALL_END':
        return { type: 'tool-input-available', toolCallId, toolName, input: JSON.parse(args) };
      case 'TOOL_CALL_RESULT':
        return { type: 'tool-output-available', toolCallId, output: JSON.parse(String(content)) };
      default:
        throw new Error(`The AI SDK has no ${type}. Mark the workload as aguiOnly.`);
    }
  });
}

export const client: Client = async (work) => {
  if (work.aguiOnly) return undefined;
  // Stores references only, as its Vue binding does: cheaper than its React binding, which clones.
  const state: ChatState<UIMessage> = {
    status: 'ready',
    error: undefined,
    messages: work.history.map(({ id, role, content }) => ({ id, role, parts: [{ type: 'text', text: content }] })),
    pushMessage: (message) => state.messages.push(message),
    popMessage: () => state.messages.pop(),
    replaceMessage(index, message) {
      state.messages[index] = { ...message };
    },
    snapshot: (value) => value,
  };
  if (work.earlierFile) state.messages[0].parts.push(filePart(work.earlierFile));
  const network = networkOf({ ...work, events: translate(work.events) });
  const chat = new Chat({ state, transport: new DefaultChatTransport({ api: ENDPOINT, fetch: network.fetch }) });
  const files = work.attachment ? [filePart(work.attachment)] : undefined;
  return async () => {
    await chat.sendMessage({ text: INPUT, files });
    const { parts } = state.messages[state.messages.length - 1];
    const last = parts[parts.length - 1];
    return {
      text: last.type === 'text' && last.text,
      args: isToolUIPart(last) && last.input,
      request: network.request,
      get reasoning() {
        return parts.find((part) => part.type === 'reasoning')?.text;
      },
      get calls() {
        return parts.filter(isToolUIPart).map(({ input, output }) => ({ args: input, result: output }));
      },
    };
  };
};
