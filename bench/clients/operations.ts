// What an app does to a history between runs.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import type { Agent, createAgent, Message } from 'agui-wasm';
import type { Trial } from '../harness/timing.js';
import type { OPERATIONS } from '../workloads/index.js';
import { ENDPOINT } from '../workloads/network.js';
import type { PlainMessage } from '../workloads/workload.js';

type Create = typeof createAgent;
type Operation = (create: Create, history: PlainMessage[]) => Trial;

const RELEASED = '../build/released/dist/index.js';
const EDITED = 'An edited message.';
const extraInfo = { liked: true };

/** `createAgent` of version 0.1.0, if `make bench` has built that. */
export const released: Create | undefined = existsSync(RELEASED)
  ? (await import(pathToFileURL(RELEASED).href)).createAgent
  : undefined;

async function open(create: Create, initialMessages: PlainMessage[]): Promise<Agent> {
  const agent = create({ api: { chatEndpoint: ENDPOINT }, initialMessages });
  agent.subscribe(() => agent.getState());
  await agent.ready;
  return agent;
}

function conclude(agent: Agent, actual: Message[], expected: PlainMessage[]): void {
  assert.equal(agent.getState().error, null);
  agent.dispose();
  assert.deepEqual(
    actual.map(({ id, role, content }) => ({ id, role, content })),
    expected,
  );
}

/** Changes the message in the middle, which then has to have those fields. */
const changing =
  (change: (agent: Agent, at: number) => void, fields: Partial<Message>): Operation =>
  (create, history) =>
  async () => {
    const agent = await open(create, history);
    const at = history.length >> 1;
    return async () => {
      change(agent, at);
      const { messages } = agent.getState();
      return () => {
        assert.deepEqual(messages[at], { ...messages[at], ...fields });
        conclude(agent, messages, history.with(at, { ...history[at], content: fields.content ?? history[at].content }));
      };
    };
  };

const setting = (fields: Partial<Message>): Operation =>
  changing((agent, at) => agent.setMessages((list) => list.with(at, { ...list[at], ...fields })), fields);

const updating = changing((agent, at) => agent.updateMessage(`h${at}`, { extraInfo }), { extraInfo });

export async function savedText(create: Create, history: PlainMessage[]): Promise<string> {
  const source = await open(create, history);
  const saved = JSON.stringify(source.exportThread());
  source.dispose();
  // JSON.stringify gives a rope, and a storage or a server flat text.
  return Buffer.from(saved).toString();
}

export const OPERATION_TRIALS: Record<(typeof OPERATIONS)[number], Operation> = {
  // 0.1.0 has only setMessages for that.
  'update-message': (create, history) => (create === released ? setting({ extraInfo }) : updating)(create, history),
  'set-extra-info': setting({ extraInfo }),
  'set-messages': setting({ content: EDITED }),

  export: (create, history) => async () => {
    const agent = await open(create, history);
    return async () => {
      const saved = JSON.stringify(agent.exportThread());
      return () => conclude(agent, JSON.parse(saved).messages, history);
    };
  },

  import: (create, history) => async () => {
    const saved = await savedText(create, history);
    const agent = await open(create, []);
    return async () => {
      agent.importThread(saved);
      const { messages } = agent.getState();
      return () => conclude(agent, messages, history);
    };
  },
};
