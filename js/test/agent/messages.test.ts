import { describe, expect, it } from 'vitest';
import { hold } from '../support/server.js';
import { call, finished, reasoning, result, run, sse, started, text } from '../support/streams.js';
import { allParts, chat, concluding, frontend, lines, partOf, shown, speaking, until, untilSaid } from './harness.js';

const snapshot = (messages) => ({ type: 'MESSAGES_SNAPSHOT', messages });
const sign = (subtype, entityId) => ({
  type: 'REASONING_ENCRYPTED_VALUE',
  subtype,
  entityId,
  encryptedValue: `sig-${entityId}`,
});

it('makes one assistant message of a response, with parts in arrival order', async () => {
  const { agent } = await chat([
    run(reasoning('r', 'Hm'), text('a', 'One. '), call('c', 'f'), result('c', '1'), text('b', 'Two.')),
  ]);
  await agent.send({ input: 'hi' });
  expect(agent.getState().messages).toMatchObject([
    { role: 'user', extraInfo: {} },
    {
      role: 'assistant',
      content: 'One. Two.',
      extraInfo: {},
      parts: [
        { type: 'reasoning', reason: 'Hm', status: 'done' },
        { type: 'text', text: 'One. ', status: 'done' },
        { type: 'tool_call', id: 'c', name: 'f', status: 'output-available' },
        { type: 'text', text: 'Two.', status: 'done' },
      ],
    },
  ]);
  expect(new Set(allParts(agent).map(({ id }) => id)).size).toBe(5);
});

it('shows nothing for a response with no content', async () => {
  const { agent } = await chat([run(text('m'), reasoning('r'))]);
  await agent.send({ input: 'hi' });
  expect(shown(agent)).toEqual(['user: hi']);
});

it('shows the best parse of arguments while they stream', async () => {
  const deltas = ['{"city":"深', '圳","days":[1', '2,', '3]}'].map((delta) => ({
    type: 'TOOL_CALL_ARGS',
    toolCallId: 'c',
    delta,
  }));
  const [start, , end] = call('c', 'f');
  const { agent } = await chat([run(start, deltas, end)]);
  const seen = [];
  agent.on('toolCallArgs', () => seen.push(partOf(agent, 'c')));
  await agent.send({ input: 'hi' });
  expect(seen.map(({ status }) => status)).toEqual(Array(4).fill('input-streaming'));
  expect([0, 2, 3].map((i) => seen[i].args)).toEqual([
    { city: '深' },
    { city: '深圳', days: [12] },
    { city: '深圳', days: [12, 3] },
  ]);
});

it('changes the identity of one part, its message and the list for a token, and nothing else', async () => {
  const { agent, server } = await chat([hold([started, ...reasoning('r', 'Hm'), ...speaking('m', 'a').slice(1)])]);
  void agent.send({ input: 'hi' });
  const before = await untilSaid(agent, 'a');
  server.exchanges[0].write(concluding('m', 'b').slice(0, 1));
  const after = await untilSaid(agent, 'ab');
  const changed = (a, b) => Object.keys(b).filter((key) => a[key] !== b[key]);
  expect(changed(before, after)).toEqual(['messages']);
  expect(changed(before.messages, after.messages)).toEqual(['1']);
  expect(changed(before.messages[1], after.messages[1])).toEqual(['content', 'parts']);
  expect(changed(before.messages[1].parts, after.messages[1].parts)).toEqual(['1']);
  expect(after.messages[1].parts[1].id).toBe(before.messages[1].parts[1].id);
});

it('loses nothing through JSON and setMessages, and never sends extraInfo', async () => {
  const [start, ...rest] = text('m', 'Hi');
  const { agent, requests } = await chat([
    run(
      reasoning('r'),
      { ...sign('message', 'r'), encryptedValueType: 'vendor' },
      { ...start, name: 'Ada', metadata: { a: 1 } },
      rest,
      call('c', 'f', '{ "n": 1.0 }', 'm'),
      sign('tool-call', 'c'),
      result('c', '{ "big": 12345678901234567890 }'),
      text('s', 'Sub').map((event) => ({ ...event, subagentRunId: 'sub' })),
    ),
  ]);
  await agent.send({ input: 'hi' });
  await agent.send({});
  const stored = JSON.stringify(
    agent.getState().messages.map((message) => ({ ...message, extraInfo: { liked: true } })),
  );
  agent.resetAgent();
  agent.setMessages(JSON.parse(stored));
  expect(agent.getState().messages).toEqual(JSON.parse(stored));
  await agent.send({});
  expect(requests[2].messages).toEqual(requests[1].messages);
  expect(requests[2].messages.slice(1)).toMatchObject([
    { id: 'r', encryptedValue: 'sig-r', encryptedValueType: 'vendor' },
    {
      id: 'm',
      name: 'Ada',
      metadata: { a: 1 },
      toolCalls: [{ encryptedValue: 'sig-c', function: { arguments: '{ "n": 1.0 }' } }],
    },
    { content: '{ "big": 12345678901234567890 }' },
    { id: 's', subagentRunId: 'sub' },
  ]);
  agent.setMessages(agent.getWireMessages());
  await agent.send({});
  expect(requests[3].messages).toEqual(requests[1].messages);
});

describe('setMessages', () => {
  const initialMessages = ['user', 'assistant', 'user'].map((role, i) => ({ id: `m${i}`, role, content: `${i}` }));

  it('keeps the identity of the messages that stay', async () => {
    const { agent } = await chat([], { initialMessages });
    const before = agent.getState().messages;
    agent.setMessages((messages) => [{ role: 'system', content: 'New' }, ...messages]);
    expect(shown(agent)).toEqual(['system: New', 'user: 0', 'assistant: 1', 'user: 2']);
    for (const [i, message] of before.entries()) expect(agent.getState().messages[i + 1]).toBe(message);
  });

  it.each([
    ['content', (message) => ({ ...message, content: 'edited' })],
    ['parts', (message) => ({ ...message, parts: [{ ...message.parts[0], text: 'edited' }] })],
  ])('takes an edit of %s alone', async (_name, edit) => {
    const { agent } = await chat([], { initialMessages });
    agent.setMessages((messages) => messages.map(edit));
    expect(lines(agent.getWireMessages())).toEqual(['user: edited', 'assistant: edited', 'user: edited']);
  });

  it.each([
    [null, /array/],
    [[null], /messages\/0/],
    [[{ content: 'a' }], /role/],
    [[{ role: 'user', content: 1 }], /content/],
    [[{ role: 'user', parts: [{ type: 'text' }] }], /text/],
  ])('throws on %j and changes nothing', async (list, message) => {
    const { agent } = await chat([], { initialMessages });
    const state = agent.getState();
    expect(() => agent.setMessages(list)).toThrow(message);
    expect(agent.getState()).toBe(state);
  });

  it('lets a response go on if its message stays, even as an old copy', async () => {
    const { agent, server } = await chat([hold(speaking('m', 'a'))]);
    const sent = agent.send({ input: 'hi' });
    const { messages } = await untilSaid(agent, 'a');
    server.exchanges[0].write(concluding('m', 'b').slice(0, 1));
    await untilSaid(agent, 'ab');
    agent.setMessages([messages[0], { ...messages[1], extraInfo: { liked: true } }]);
    server.exchanges[0].end(concluding('m', 'c'));
    expect(await sent).toBe('success');
    expect(agent.getState().messages).toMatchObject([{}, { content: 'abc', extraInfo: { liked: true } }]);
  });

  it('stops the run if the streaming message goes', async () => {
    const { agent, server } = await chat([hold(speaking('m', 'a'))]);
    const sent = agent.send({ input: 'hi' });
    await untilSaid(agent, 'a');
    agent.setMessages((messages) => messages.slice(0, 1));
    expect(await sent).toBe('stopped');
    await server.exchanges[0].closed;
    expect(shown(agent)).toEqual(['user: hi']);
  });

  it('keeps the extraInfo of a message that a listener marks while its tool runs', async () => {
    const { agent } = await chat([run(call('c', 'ping'))], {
      plugin: { tools: [frontend('ping', async () => 'pong')] },
    });
    agent.on('toolCallEnd', () => agent.setMessages((list) => list.map((message) => ({ ...message, extraInfo: 1 }))));
    await agent.send({ input: 'hi' });
    expect(agent.getState().messages[1]).toMatchObject({ extraInfo: 1, parts: [{ result: 'pong' }] });
  });
});

describe('a MESSAGES_SNAPSHOT', () => {
  it("spares extraInfo, part.result, the app's answers and unsent input, and ignores made-up answers", async () => {
    const tools = [frontend('shared', () => 'A'), frontend('private', () => 'B', { followUp: false })];
    const { agent, server } = await chat(
      [run(call('a', 'shared', {}, 'm'), call('b', 'private', {}, 'm')), hold(), hold()],
      {
        plugin: { tools, autoContinue: true },
        initialMessages: [{ id: 'u', role: 'user', content: 'one', extraInfo: { pinned: true } }],
      },
    );
    void agent.send({});
    const exchange = await server.exchange(1);
    void agent.send({ input: 'two' });
    const messages = exchange.body.messages.filter(({ toolCallId }) => toolCallId !== 'a');
    exchange.write([started, snapshot([...messages, { id: 'n', role: 'assistant', content: 'New' }])]);
    await untilSaid(agent, 'New');
    expect(shown(agent)).toEqual(['user: one', 'assistant:', 'tool: A', 'assistant: New', 'user: two']);
    expect(agent.getState().messages[0].extraInfo).toEqual({ pinned: true });
    expect(partOf(agent, 'b').result).toBe('B');
    expect(partOf(agent, 'b')).not.toHaveProperty('rawResult');
  });

  it('decides the order', async () => {
    const initialMessages = ['a', 'b'].map((id) => ({ id, role: 'user', content: id }));
    const { agent } = await chat([run(snapshot(initialMessages.toReversed()))], { initialMessages });
    await agent.send({});
    expect(shown(agent)).toEqual(['user: b', 'user: a']);
  });
});

describe('content parts', () => {
  const attachments = [
    { type: 'image', source: { type: 'url', value: 'https://example.com/猫.png' }, metadata: { name: '猫' } },
    { type: 'audio', source: { type: 'data', value: 'AAAA', mimeType: 'audio/wav' }, id: 'voice' },
    { type: 'video', source: { type: 'file', value: 'file-1', provider: 'acme' } },
    { type: 'document', source: { type: 'url', value: 'https://example.com/a.pdf', mimeType: 'application/pdf' } },
  ];
  const files = attachments.map(({ type, source }) => ({ type: 'file', kind: type, source }));

  it('show as file parts, go out as they came, and outlast an edit', async () => {
    const { agent, requests } = await chat();
    await agent.send({ input: 'Look', attachments });
    const [message] = agent.getState().messages;
    expect(message).toMatchObject({ content: 'Look', parts: [{ type: 'text' }, ...files] });
    await agent.editMessage(message.id, 'See');
    await agent.editMessage(message.id, '');
    await agent.editMessage(message.id, 'Again');
    expect(requests.map(({ messages }) => messages[0].content)).toEqual([
      [{ type: 'text', text: 'Look' }, ...attachments],
      [{ type: 'text', text: 'See' }, ...attachments],
      attachments,
      expect.arrayContaining([{ type: 'text', text: 'Again' }, ...attachments]),
    ]);
  });

  it('need no input', async () => {
    const { agent, requests } = await chat();
    await agent.send({ attachments });
    expect(requests[0].messages[0].content).toEqual(attachments);
  });

  it("may be a server's or a handler's result", async () => {
    const { agent, requests } = await chat([run(call('a', 'draw'), result('a', attachments), call('b', 'shoot'))], {
      plugin: { autoContinue: true, tools: [frontend('shoot', () => attachments)] },
    });
    await agent.send({ input: 'hi' });
    expect([partOf(agent, 'a').result, partOf(agent, 'b').result]).toEqual([attachments, attachments]);
    expect(requests[1].messages.filter(({ role }) => role === 'tool')).toMatchObject([
      { content: attachments },
      { content: attachments },
    ]);
  });
});

it('shows activity as a part, patches it, and keeps it out of requests', async () => {
  const activity = { messageId: 'p', activityType: 'plan' };
  const { agent, requests } = await chat([
    run(
      { type: 'ACTIVITY_SNAPSHOT', ...activity, content: { todo: ['a'] } },
      { type: 'ACTIVITY_DELTA', ...activity, patch: [{ op: 'add', path: '/todo/-', value: 'b' }] },
    ),
  ]);
  await agent.send({ input: 'hi' });
  await agent.send({});
  const shownActivity = { activityType: 'plan', content: { todo: ['a', 'b'] } };
  expect(agent.getState().messages[1].parts).toMatchObject([{ type: 'activity', ...shownActivity }]);
  expect(agent.getWireMessages()[1]).toEqual({ id: 'p', role: 'activity', ...shownActivity });
  expect(lines(requests[1].messages)).toEqual(['user: hi']);
});

describe('progress', () => {
  const step = (stepName) => ['STEP_STARTED', 'STEP_FINISHED'].map((type) => ({ type, stepName }));
  const subagent = (subagentRunId) => ({ type: 'SUBAGENT_STARTED', subagentRunId, name: 'helper' });

  it('gathers steps and usage over the runs of a turn, and starts afresh with the next', async () => {
    const used = (inputTokens) => ({ ...finished, usage: [{ model: 'small', inputTokens }] });
    const { agent } = await chat(
      [
        [started, ...step('plan'), ...call('c', 'ping'), used(1)],
        [started, ...step('write'), used(2)],
      ],
      { plugin: { autoContinue: true, tools: [frontend('ping', () => 'pong')] } },
    );
    await agent.send({ input: 'one' });
    expect(agent.getState()).toMatchObject({
      steps: [
        { name: 'plan', status: 'done' },
        { name: 'write', status: 'done' },
      ],
      usage: [{ inputTokens: 1 }, { inputTokens: 2 }],
    });
    await agent.send({ input: 'two' });
    expect(agent.getState()).toMatchObject({ steps: [], usage: [] });
  });

  it('follows subagents, marks their parts, and leaves nothing running after a stop', async () => {
    const { agent } = await chat([
      hold([
        started,
        subagent('a'),
        ...text('m', 'Found').map((event) => ({ ...event, subagentRunId: 'a' })),
        { type: 'SUBAGENT_FINISHED', subagentRunId: 'a', result: { n: 1 } },
        subagent('b'),
        { type: 'SUBAGENT_ERROR', subagentRunId: 'b', message: 'No' },
        subagent('c'),
        step('wait')[0],
      ]),
    ]);
    void agent.send({ input: 'hi' });
    const running = await until(agent, ({ steps }) => steps.length);
    expect([running.steps[0].status, running.subagents[2].status]).toEqual(['running', 'running']);
    agent.stop();
    expect(agent.getState()).toMatchObject({
      messages: [{}, { parts: [{ text: 'Found', subagentRunId: 'a' }] }],
      steps: [{ status: 'stopped' }],
      subagents: [
        { name: 'helper', status: 'done', result: { n: 1 } },
        { status: 'error', error: 'No' },
        { status: 'stopped' },
      ],
    });
  });
});

it('merges the metadata of each event into its own message or call', async () => {
  const noting = (events, notes) => events.map((event, i) => ({ ...event, metadata: notes[i] }));
  const notes = [{ a: 1 }, { b: { c: 2 }, a: 3 }, { b: { d: 4 } }];
  const merged = { a: 3, b: { d: 4 } };
  const { agent, requests } = await chat([
    run(
      noting(text('u', 'Hm').with(0, { type: 'TEXT_MESSAGE_START', messageId: 'u', role: 'user' }), notes),
      noting(text('first', 'Hi'), [{ a: 1 }]),
      noting(text('m', 'Hi'), notes),
      noting(call('c', 'f', '{}', 'm'), notes),
      result('c', 'ok'),
    ),
  ]);
  await agent.send({ input: 'hi' });
  const [, said, answer] = agent.getState().messages;
  const expected = [merged, { a: 1 }, merged, merged];
  expect([said, answer, answer.wire[1], partOf(agent, 'c')].map(({ metadata }) => metadata)).toEqual(expected);
  await agent.send({});
  const sent = requests[1].messages.slice(1, 4);
  expect([...sent, sent[2].toolCalls[0]].map(({ metadata }) => metadata)).toEqual(expected);
});

it('sends {} once arguments that were sound are replaced by broken ones of the same length', async () => {
  const { agent, requests } = await chat([run(call('c', 'f', '{"n":1}'), result('c', 'ok'))]);
  await agent.send({ input: 'hi' });
  await agent.send({ input: 'again' });
  agent.setMessages(JSON.parse(JSON.stringify(agent.getState().messages).replace(':1}"', ':1,"')));
  await agent.send({ input: 'and again' });
  expect(requests.slice(1).map(({ messages }) => messages[1].toolCalls[0].function.arguments)).toEqual([
    '{"n":1}',
    '{}',
  ]);
});

it('knows a message by its text when a snapshot renames it and escapes every character', async () => {
  const stated = run(snapshot([{ id: 'theirs', role: 'user', content: 'TEXT' }]));
  const { agent } = await chat([sse(stated).replace('TEXT', '\\u0068\\u0069')]);
  const sending = agent.send({ input: 'hi' });
  const [{ id }] = agent.getState().messages;
  await sending;
  expect(agent.getState().messages).toMatchObject([{ id, wireId: 'theirs', content: 'hi' }]);
});
