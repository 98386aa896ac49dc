import { AGUIPlugin, createAgent } from 'agui-wasm';

export async function trace(url: string, input: string, strict = false): Promise<void> {
  const agent = createAgent({ api: { chatEndpoint: url }, plugins: [new AGUIPlugin({ strict })] });
  agent.on('event', (event) => console.log(event));
  agent.on('warning', ({ message }) => console.warn(message));
  if ((await agent.send({ input })) === 'failed') console.error(agent.getState().error);
  agent.dispose();
}
