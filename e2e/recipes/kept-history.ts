import { type Agent, createAgent, type Endpoint } from 'agui-wasm';

const chatEndpoint: Endpoint = {
  url: '/agent',
  sends: 'new', // only if the server appends all that it is sent
  fork: true, // only if it cannot go back
  history: { route: ({ threadId, before }) => ({ url: '/agent/history', body: { threadId, before } }) },
};

export async function openThread(threadId: string): Promise<Agent> {
  const agent = createAgent({ api: { chatEndpoint }, threadId });
  await agent.connect();
  return agent;
}
