import { afterEach, describe, expect, it, vi } from 'vitest';
import { inPieces } from '../../src/miniprogram/format.js';
import { seeded } from '../streams/support/random.js';
import { call, reasoning, run, started, text } from '../support/streams.js';
import { byHand, launch } from './support/app.js';
import { open, rest } from './support/on-clock.js';

const tokens = (length) => Array.from({ length }, (_, index) => `词语${index % 10}`);
const bytesOf = (calls) => calls.reduce((sum, { bytes }) => sum + bytes, 0);
const plain = (sdk) => sdk.inPieces;
const lines = (sdk) => (whole) => whole.split('\n').map((line) => ({ spans: [{ pieces: sdk.inPieces(line) }] }));

afterEach(() => vi.useRealTimers());

describe('by default', () => {
  it('a text that has grown is sent less often, and shows whole at the end', async () => {
    const { play, shown, agent } = await open();
    const calls = await play(run(text('m', ...tokens(3000))));
    const gaps = calls.slice(1, -1).map(({ time }, index) => time - calls[index].time);
    expect(gaps[5]).toBe(55);
    expect(gaps.at(-1)).toBeGreaterThan(1000);
    expect(bytesOf(calls)).toBeLessThan(32 * 30_000 + 100_000);
    expect(shown()).toEqual(agent.getState());
  });

  async function afterLongText() {
    const chat = await open();
    void chat.agent.send({ input: 'Hi' });
    await rest();
    const [start, long, more] = text('m', '长'.repeat(70_000), '。');
    chat.endpoint.write(started, start, long);
    await vi.advanceTimersByTimeAsync(120);
    chat.endpoint.write(more);
    await vi.advanceTimersByTimeAsync(120);
    expect(chat.shown().messages[1].content).toHaveLength(70_000);
    return chat;
  }

  it('a token that no other follows shows within about two seconds', async () => {
    const { shown } = await afterLongText();
    await vi.advanceTimersByTimeAsync(2000);
    expect(shown().messages[1].content).toHaveLength(70_001);
  });

  it.each([
    ['a stop', ({ agent }) => agent.stop()],
    ['a call', ({ endpoint }) => endpoint.write(call('c', 'f'))],
    ["the app's write", ({ agent }) => agent.setAgentState('open', true)],
  ])('%s does not wait with the text', async (_name, act) => {
    const chat = await afterLongText();
    act(chat);
    await vi.advanceTimersByTimeAsync(170);
    expect(chat.shown()).toEqual(chat.agent.getState());
  });
});

describe('with a format', () => {
  it.each([
    ['inPieces', plain],
    ['nested blocks', lines],
  ])('%s costs bytes in proportion to the answer', async (_name, formatOf) => {
    const bytesFor = async (length) => {
      const { play } = await open({}, formatOf);
      return bytesOf(await play(run(reasoning('r', ...tokens(length)), text('m', ...tokens(length)))));
    };
    expect(await bytesFor(1500)).toBeLessThan(11 * (await bytesFor(150)));
  });

  it('this.data has blocks in place of the text, and getState the text', async () => {
    const { play, shown, agent } = await open({}, plain);
    await play(run(reasoning('r', 'Hm'), text('m', ...tokens(100))));
    const { content, parts } = shown().messages[1];
    expect([content, parts[0].reason, parts[1].text]).toEqual(['', '', '']);
    expect(parts.map(({ blocks }) => blocks.join(''))).toEqual(['Hm', tokens(100).join('')]);
    expect(agent.getState().messages[1].content).toBe(tokens(100).join(''));
    expect(shown().truncated).toBeUndefined();
  });

  it('a part that it passes over stays as it is, and only a part that has changed is formatted', async () => {
    const format = vi.fn((whole, { role }) => (role === 'user' ? undefined : [whole]));
    const { play, shown } = await open({}, () => format);
    await play(run(text('a', 'One')));
    expect(shown().messages[0]).toMatchObject({ content: 'Hi', parts: [{ text: 'Hi' }] });
    expect(format).toHaveBeenLastCalledWith('One', { type: 'text', role: 'assistant', status: 'done' });
    format.mockClear();
    await play(run(text('b', 'Two')));
    expect(format.mock.calls.map(([whole]) => whole)).not.toContain('One');
  });

  it.each([
    ['throws', () => JSON.parse('{'), /JSON/],
    ['returns no list', () => '<p>', /a list/],
  ])('one that %s is reported, and the text shows', async (_name, format, said) => {
    const { play, shown, app } = await open({}, () => format);
    await play(run(text('m', 'Kept')));
    expect(shown().messages[1].parts[0].text).toBe('Kept');
    expect(app.errors.splice(0)[0]).toMatch(said);
  });

  it('blocks of any shape arrive as they are', async () => {
    const random = seeded(1);
    const some = (make) => Array.from({ length: random.below(4) }, make);
    const value = (depth) =>
      random.pick([
        () => random.pick([null, 0, 1, '', 'a', true]),
        () => (depth ? some(() => value(depth - 1)) : []),
        () => Object.fromEntries(some(() => [random.pick(['id', 'a', 'b', 'a.b', 'x[0]']), depth && value(depth - 1)])),
      ])();
    let last;
    const { agent, endpoint, shown } = await open({}, () => () => {
      last = some(() => value(3));
      return last;
    });
    void agent.send({ input: 'Hi' });
    await rest();
    const [start, token] = text('m', 'x');
    endpoint.write(started, start);
    for (let i = 0; i < 500; i++) {
      endpoint.write(token);
      await vi.advanceTimersByTimeAsync(120);
      expect(shown().messages[1].parts[0].blocks).toEqual(last);
    }
  });

  it('an answer too long for one call shows whole', async () => {
    const content = '长'.repeat(200_000);
    const { shown } = await open({ initialMessages: [{ role: 'assistant', content }] }, lines);
    expect(shown().messages[0].parts[0].blocks[0].spans[0].pieces.join('')).toBe(content);
  });

  it('handing this.data back to setMessages loses no text, and keeps what the app changed', async () => {
    const { play, shown, agent } = await open({}, plain);
    await play(run(reasoning('r', 'Hm'), text('m', 'Hello')));
    const before = agent.getState().messages;
    const [question, answer] = shown().messages;
    agent.setMessages([question, { ...answer, extraInfo: { liked: true } }]);
    expect(agent.getState().messages).toEqual([before[0], { ...before[1], extraInfo: { liked: true } }]);
    agent.setMessages([{ ...question, content: 'Hey' }, answer]);
    expect(agent.getState().messages.map(({ content }) => content)).toEqual(['Hey', 'Hello']);
    agent.resetAgent();
    expect(() => agent.setMessages([question])).toThrow(/formatted copy/);
  });

  it('StreamBehavior takes it too', async () => {
    const { sdk, mount } = launch();
    const endpoint = byHand();
    const { self } = mount({
      behaviors: [sdk.StreamBehavior({ api: { streamEndpoint: endpoint } }, { format: sdk.inPieces })],
    });
    const done = self.stream.generate({ input: 'Hi' });
    await vi.waitUntil(() => endpoint.requests.length, 30_000);
    endpoint.end(run(text('m', 'Hello')));
    await done;
    expect(self.data.stream.parts).toMatchObject([{ text: '', blocks: ['Hello'] }]);
  });
});

describe('inPieces', () => {
  const family = '👨‍👩‍👧‍👦';

  it.each([['汉'], ['word '], ['a\n'], ['😀'], [`好${family}`], ['مرحبا ']])('keeps earlier pieces of %s', (unit) => {
    const whole = unit.repeat(120);
    const pieces = inPieces(whole);
    expect(pieces.join('')).toBe(whole);
    expect(pieces.filter((piece) => piece.length > 97 || !piece.isWellFormed())).toEqual([]);
    for (let end = 1; end < whole.length; end++) {
      const earlier = inPieces(whole.slice(0, end)).slice(0, -1);
      expect(earlier).toEqual(pieces.slice(0, earlier.length));
    }
  });

  it('does not cut a joined emoji', () => {
    expect(inPieces(`${'好'.repeat(45)}${family}好`)).toEqual([`${'好'.repeat(45)}${family}`, '好']);
  });
});
