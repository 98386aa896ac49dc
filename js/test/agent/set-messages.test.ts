import { expect, it } from 'vitest';
import { hold } from '../support/server.js';
import { run, text } from '../support/streams.js';
import { chat, interrupted, lines, partOf, record, shown } from './harness.js';
import {
  asksToPay,
  doc,
  exported,
  fieldOf,
  idAt,
  messagesSnapshot,
  paying,
  replying,
  says,
  seat,
  user,
} from './turns.js';

it.each(['Hidden', ''])('the content %j counts wherever a message is given', async (content) => {
  const before = await chat([says('Secret')]);
  await before.agent.send({ input: 'Secret card' });
  const messages = before.agent.getState().messages.map((message) => ({ ...message, content }));
  const [initial, imported] = [await chat([], { initialMessages: messages }), await chat()];
  imported.agent.importThread({ ...before.agent.exportThread(), messages });
  before.agent.setMessages(messages);
  for (const { agent, requests } of [initial, imported, before]) {
    await agent.send({ input: 'Next' });
    // No assistant message is empty.
    expect(fieldOf(agent, 'content')).toEqual(content ? [content, content, 'Next'] : ['', 'Next']);
    expect(JSON.stringify(requests.at(-1)) + exported(agent)).not.toMatch(/"Secret/);
  }
});

it('an echo of what prepareRequest rewrote or added changes nothing', async () => {
  const prepareRequest = (request) => ({
    ...request,
    messages: [
      { id: 'rules', role: 'system', content: 'Be brief' },
      ...request.messages.map((message) => ({ ...message, content: `[notes] ${message.content}` })),
    ],
  });
  const echo = replying(({ messages }) => run(messagesSnapshot(messages)));
  const { agent } = await chat([echo, echo], { prepareRequest });
  await agent.send({ input: '1' });
  await agent.send({ input: '2' });
  expect(shown(agent)).toEqual(['user: 1', 'user: 2']);
});

it('what it removes is gone from the export, with its branches, params and questions', async () => {
  const { agent } = await chat([
    says('A'),
    says('Secret 1'),
    interrupted([{ ...seat, message: 'Secret 2' }], text('b', 'Secret 3')),
  ]);
  await agent.send({ input: 'Q' });
  await agent.send({ input: 'Secret 4', context: doc('Secret 5') });
  await agent.regenerate();
  agent.setMessages((list) => list.slice(0, 2));
  expect(shown(agent)).toEqual(['user: Q', 'assistant: A']);
  expect(exported(agent)).not.toContain('Secret');
});

it('an empty list leaves no branch behind', async () => {
  const { agent } = await chat([says('Secret 1'), says('Secret 2')]);
  await agent.send({ input: 'Secret 3' });
  await agent.editMessage(idAt(agent, 0), 'Secret 4');
  agent.setMessages([]);
  expect(exported(agent)).not.toContain('Secret');
});

it('a message that stays keeps its branches', async () => {
  const { agent } = await chat([says('A'), says('B')]);
  await agent.send({ input: 'Q' });
  await agent.regenerate();
  agent.setMessages((list) => JSON.parse(JSON.stringify([...list, user('Note')])));
  agent.switchBranch(idAt(agent, 1), 0);
  expect(shown(agent)).toEqual(['user: Q', 'assistant: A']);
});

it.each([true, false])('a stale list does not reopen a call with approved: %s', async (approved) => {
  const { agent, paid } = await paying([asksToPay], { needsApproval: true });
  await agent.send({ input: 'Pay' });
  const { messages } = agent.getState();
  await agent.respondToTool('c', { approved });
  agent.setMessages(messages.map((message) => ({ ...message, extraInfo: { by: 'me' } })));
  expect(agent.getState().pendingToolCalls).toEqual([]);
  expect(partOf(agent, 'c').status).toBe(approved ? 'output-available' : 'output-error');
  expect(paid).toHaveLength(approved ? 1 : 0);
});

it('a list that drops the message being answered stops the run', async () => {
  const { agent, server } = await chat([hold()]);
  const sending = agent.send({ input: 'A?' });
  const { closed } = await server.exchange(0);
  agent.setMessages([user('B?')]);
  expect(await sending).toBe('stopped');
  await closed;
  expect(shown(agent)).toEqual(['user: B?']);
});

it('a list that keeps it lets the run go on', async () => {
  const { agent, server } = await chat([hold()]);
  const sending = agent.send({ input: 'Q' });
  agent.setMessages((list) => [user('Older'), ...list]);
  (await server.exchange(0)).end(says('A'));
  expect(await sending).toBe('success');
  expect(shown(agent)).toEqual(['user: Older', 'user: Q', 'assistant: A']);
});

it('toolResults never settles an approval', async () => {
  const { agent, requests, paid } = await paying([asksToPay], { needsApproval: true });
  const warnings = record(agent, 'warning');
  await agent.send({ input: 'Pay' });
  await agent.send({ toolResults: [{ toolCallId: 'c', result: 'paid' }] });
  expect(agent.getState().pendingToolCalls).toMatchObject([{ id: 'c', pending: 'approval' }]);
  expect([paid.length, requests.length, warnings.length]).toEqual([0, 1, 1]);
});

it('an updater may change its list in place, and an app its export', async () => {
  const { agent } = await chat([], { initialMessages: [user('a'), user('b'), user('c')], initialAgentState: { n: 1 } });
  agent.setMessages((list) => list.splice(1, 1) && list);
  const saved = agent.exportThread();
  saved.messages.pop();
  saved.messages[0].parts[0].text = saved.state.n = 'changed';
  expect(lines(agent.getWireMessages())).toEqual(['user: a', 'user: c']);
  expect(agent.exportThread()).toMatchObject({ messages: [{ parts: [{ text: 'a' }] }, user('c')], state: { n: 1 } });
});

it('takes parts that have neither an id nor a status, and gives them both', async () => {
  const parts = [
    { type: 'reasoning', reason: 'Hm' },
    { type: 'text', text: 'One' },
    { type: 'tool_call', id: 'c', name: 'f', rawArgs: '{"a":1}', rawResult: '2' },
    { type: 'text', text: 'Two' },
  ];
  const { agent } = await chat([], { initialMessages: [{ role: 'assistant', parts }] });
  const [message] = agent.getState().messages;
  expect(message).toMatchObject({ content: 'OneTwo', parts });
  expect(message.parts.map(({ status }) => status)).toEqual(['done', 'done', 'output-available', 'done']);
  expect(new Set(message.parts.map(({ id }) => id || 'c')).size).toBe(4);
  expect(message.parts[2].args).toEqual({ a: 1 });
});
