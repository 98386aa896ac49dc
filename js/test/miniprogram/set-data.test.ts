import { afterEach, describe, expect, it, vi } from 'vitest';
import { call, finished, reasoning, result, run, started, text } from '../support/streams.js';
import { launch, playing } from './support/app.js';
import { open, rest } from './support/on-clock.js';
import { SetDataAudit } from './support/set-data.js';

const history = (length, content = (index) => `Message ${index}`) =>
  Array.from({ length }, (_, index) => ({
    id: `h${index}`,
    role: index % 2 ? 'assistant' : 'user',
    content: content(index),
  }));
const tokens = Array.from({ length: 200 }, (_, index) => `词${index} `);
const photo = { type: 'image', source: { type: 'data', mimeType: 'image/png', value: 'QUJD'.repeat(1000) } };
const pathsOf = (calls) => calls.flatMap(({ paths }) => paths);

afterEach(() => vi.useRealTimers());

it('the audit notices each broken limit', () => {
  vi.useFakeTimers();
  const audit = new SetDataAudit();
  for (let i = 0; i < 20; i++) audit.record({ a: 1 });
  audit.closed = 'hidden';
  audit.record({ a: { b: undefined }, 'a.c': '中'.repeat(90_000), 'x[y]': 1 });
  expect(audit.violations.join('\n')).toMatch(/undefined\n.*hidden\n.*bytes\n21 calls.*\n.*inside.*\nthe path x\[y\]/);
});

describe('a streamed answer', () => {
  it('shows as it grows, in merged calls that set only its text', async () => {
    const { play, shown, agent } = await open();
    const calls = await play(run(text('m', ...tokens)));
    expect(calls.length).toBeGreaterThan(30);
    expect(calls.length).toBeLessThan(45);
    expect(new Set(pathsOf(calls.slice(2, -2)))).toEqual(
      new Set(['agent.messages[1].content', 'agent.messages[1].parts[0].text']),
    );
    expect(shown()).toEqual(agent.getState());
  });

  it('costs the same bytes after 400 messages as after 4, but for the digits of its index', async () => {
    const bytesAfter = async (length) => {
      const { play } = await open({ initialMessages: history(length) });
      // A first turn, so that both start from the same status.
      await play(run(text('first', 'Hello')));
      const calls = await play(run(reasoning('r', 'Hm'), call('c', 'f'), result('c', '1'), text('m', ...tokens)));
      const digits = pathsOf(calls).map((path) => /messages\[(\d+)/.exec(path)?.[1] ?? '');
      return calls.reduce((sum, { bytes }) => sum + bytes, 0) - digits.join('').length;
    };
    expect(await bytesAfter(400)).toBe(await bytesAfter(4));
  });

  it('is in this.data when send, regenerate, editMessage and respondToTool resolve', async () => {
    const answers = [run(text('a', 'A')), run(text('b', 'B')), run(call('c', 'ask'))];
    const { agent, shown } = launch().chat(playing(...answers));
    agent.setTool({ name: 'ask', type: 'frontend', needsApproval: true, handler: () => 'done' });
    for (const act of [
      () => agent.send({ input: 'Hi' }),
      () => agent.regenerate(),
      () => agent.editMessage(shown().messages[0].id, 'Hello'),
      () => agent.respondToTool('c', { approved: true }),
    ]) {
      expect(await act()).toBe('success');
      expect(shown()).toEqual(agent.getState());
    }
    expect(shown().messages[1].parts[0].result).toBe('done');
  });
});

describe('a hidden page', () => {
  it('gets no call, still resolves send, and catches up in one call', async () => {
    const { agent, endpoint, audit, shown, hide, show } = await open();
    const turn = agent.send({ input: 'Hi' });
    hide();
    const before = audit.calls.length;
    endpoint.end(run(text('m', ...tokens)));
    expect(await turn).toBe('success');
    await rest();
    expect(audit.calls).toHaveLength(before);
    show();
    expect(shown()).toEqual(agent.getState());
    expect(audit.calls).toHaveLength(before + 1);
  });

  it.each(['hide', 'detach'])('does not hold back a send that waits for its data at %s', async (leave) => {
    const chat = await open();
    const turn = chat.agent.send({ input: 'Hi' });
    chat.endpoint.end(run());
    await vi.advanceTimersByTimeAsync(1);
    chat[leave]();
    expect(await turn).toBe('success');
  });
});

describe('large data', () => {
  it('splits a long history by its UTF-8 bytes, and sends it once', async () => {
    const { agent, audit, shown } = await open({ initialMessages: history(400, (i) => `${i}${'中😀'.repeat(400)}`) });
    expect(shown()).toEqual(agent.getState());
    const sent = audit.calls.reduce((sum, { bytes }) => sum + bytes, 0);
    expect(sent / Buffer.byteLength(JSON.stringify(shown()))).toBeLessThan(1.1);
  });

  it('splits a message whose fields fit only one at a time, and shows the status last', async () => {
    const { agent, endpoint, audit, shown } = await open();
    const large = JSON.stringify({ text: '中'.repeat(80_000) });
    void agent.send({ input: 'Hi' });
    endpoint.end(run(text('m', '文'.repeat(84_000)), call('c', 'f', large), result('c', large)));
    await rest();
    expect(shown().truncated).toBeUndefined();
    expect(shown()).toEqual(agent.getState());
    expect(audit.calls.at(-1).paths.at(-1)).toBe('agent.status');
  });

  it.each(['中', '😀', '"', '\u0001', 'a😀'])('cuts and flags a string of %j that no call can hold', async (unit) => {
    const { agent, play, shown } = await open();
    const whole = unit.repeat(150_000);
    await play(run(text('m', whole)));
    const { truncated, content, parts } = shown().messages[1];
    expect([shown().truncated, truncated, parts[0].truncated]).toEqual([true, true, true]);
    expect(whole.startsWith(content) && content.isWellFormed() && parts[0].text === content).toBe(true);
    expect(Buffer.byteLength(JSON.stringify(content))).toBeGreaterThan(254_900);
    expect(agent.getState().messages[1].content === whole).toBe(true);
  });

  it('keeps the small members of a state that is too large, and drops the flag without resending history', async () => {
    const { agent, audit, shown } = await open({ initialMessages: history(4) });
    const rows = Array.from({ length: 50_000 }, (_, id) => ({ id }));
    agent.setAgentState('', { rows, text: 'x'.repeat(300_000), title: 'Report' });
    await rest();
    const { agentState, truncated } = shown();
    expect([truncated, agentState.title, agentState.rows[5000]]).toEqual([true, 'Report', { id: 5000 }]);
    expect(agentState.text.length).toBeGreaterThan(100_000);
    agent.setAgentState('', {});
    await rest();
    expect(audit.calls.at(-1).paths).toEqual(['agent.truncated', 'agent.agentState']);
    expect(shown().truncated).toBe(false);
  });
});

describe('inline files', () => {
  it('stay out of this.data, in attachments and in tool results', async () => {
    const { agent, endpoint, play, shown } = await open();
    const link = { type: 'image', source: { type: 'url', value: 'https://example.com/a.png' } };
    const dataUrl = { type: 'image', source: { type: 'url', value: `data:image/png;base64,${photo.source.value}` } };
    await play(run(call('c', 'draw'), result('c', [photo])), { attachments: [photo, dataUrl, link] });
    expect(JSON.stringify(shown())).not.toContain('QUJD');
    expect(shown().messages[0].parts).toMatchObject([
      { source: { mimeType: 'image/png', value: '' }, truncated: true },
      { source: { value: '' }, truncated: true },
      { source: link.source },
    ]);
    expect(agent.getState().messages[0].parts[0].source).toEqual(photo.source);
    expect(endpoint.requests[0].messages[0].content[0]).toMatchObject(photo);
  });

  it('survive setMessages with the list from this.data', async () => {
    const { agent, play, shown } = await open();
    await play(run(text('m', 'A cat')), { attachments: [photo] });
    const [question] = shown().messages;
    agent.setMessages([{ ...question, extraInfo: { starred: true } }]);
    expect(agent.getState().messages).toMatchObject([
      { extraInfo: { starred: true }, parts: [{ source: photo.source }] },
    ]);
    agent.resetAgent();
    expect(() => agent.setMessages([question])).toThrow('truncated copy');
  });
});

it('builds no path from a key that a server chose', async () => {
  const { agent, play, shown } = await open();
  const keyed = (n) => JSON.parse(`{"a.b":${n},"c[x]":${n},"":${n},"__proto__":{"n":${n}},"plain":{"n":${n}}}`);
  const pause = Array(8).fill({ type: 'CUSTOM', name: 'tick', value: 0 });
  const changes = (n) => [
    { type: 'STATE_SNAPSHOT', snapshot: keyed(n) },
    { type: 'ACTIVITY_SNAPSHOT', messageId: 'a', activityType: 'plan', content: keyed(n) },
    ...pause,
  ];
  const calls = await play([started, ...changes(1), ...changes(2), ...call('c', 'f', keyed(3)), finished]);
  expect(pathsOf(calls).filter((path) => /(agentState|content|args)./.test(path))).toEqual([]);
  expect(Object.keys(shown().agentState)).toEqual(Object.keys(keyed(2)));
  expect(shown()).toEqual(agent.getState());
});

it('follows a seeded series of edits, and never changes a snapshot', async () => {
  const { agent, shown } = await open({ initialMessages: history(6) });
  let seed = 7;
  const random = (below) => {
    seed = (seed * 48271) % 2147483647;
    return seed % below;
  };
  const fresh = () => ({ id: `n${seed}`, role: 'user', content: '字'.repeat([1, 50, 70_000][random(3)]) });
  const edits = [
    (list) => [...list, fresh()],
    (list) => [fresh(), ...list],
    (list) => list.filter(() => random(4)),
    (list) => list.map(({ name, ...message }) => (random(2) ? message : { ...message, name: `u${random(9)}` })),
    (list) => list.map((message) => (random(3) ? message : { ...message, extraInfo: { n: random(9) } })),
  ];
  for (let round = 0; round < 60; round++) {
    const earlier = agent.getState();
    const json = JSON.stringify(earlier);
    agent.setMessages(edits[random(edits.length)]);
    if (random(2)) continue;
    await rest();
    expect(shown()).toEqual(agent.getState());
    expect(JSON.stringify(earlier) === json).toBe(true);
  }
});
