import { type Agent, createAgent } from 'agui-wasm';
import { ENDPOINT, networkOf } from '../workloads/network.js';
import { INPUT } from '../workloads/pieces.js';
import { type Client, historyOf } from './client.js';
import { attachmentsOf, outcomeOf } from './snapshot.js';

export const client: Client = async (work) => {
  // A real stream is paced, so the UI takes a snapshot after each chunk. Batching must not hide that cost.
  const network = networkOf(work, () => agent.getState());
  const api = { chatEndpoint: { url: ENDPOINT, fetch: network.fetch } };
  const agent: Agent = createAgent({ api, initialMessages: historyOf(work) });
  agent.subscribe(() => agent.getState());
  let heard = '';
  if (work.expect.heard) {
    agent.on('event', (event) => {
      if (event.type === 'TEXT_MESSAGE_CONTENT') heard += event.delta;
    });
  }
  await agent.ready;
  return async () => {
    await agent.send({ input: INPUT, attachments: attachmentsOf(work) });
    const state = agent.getState();
    agent.dispose();
    return outcomeOf(state, network.request, heard);
  };
};
