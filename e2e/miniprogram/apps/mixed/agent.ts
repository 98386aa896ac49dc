import { AGUIPlugin, createAgent } from 'agui-wasm/miniprogram';
import { langGraph } from 'agui-wasm/servers';
import { createScript, toolCall } from 'agui-wasm/testing';

// The second reply repeats the result of the tool, which only the page has.
const script = createScript(toolCall('time'), ({ messages }) => messages[messages.length - 1].content);

export const agent = createAgent({
  api: { chatEndpoint: langGraph(script.endpoint) },
  plugins: [new AGUIPlugin({ autoContinue: true })],
});
