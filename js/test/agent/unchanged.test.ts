// setMessages sends the core only what the app has changed. A deep copy of the same list has to give the same thread.
import { AGUIPlugin, createAgent } from 'agui-wasm';
import { expect, it, onTestFinished } from 'vitest';
import { shortened } from '../../src/driver/shorten.js';
import { seeded, seeds } from '../streams/support/random.js';
import { call, reasoning, result, run, scripted, text } from '../support/streams.js';

const tools = [
  { name: 'shared', type: 'frontend', handler: () => 'ok' },
  { name: 'withheld', type: 'frontend', followUp: false, handler: () => 'secret' },
  { name: 'asks', type: 'frontend', needsApproval: true, handler: () => 'ok' },
];

async function open(responses) {
  const agent = createAgent({ api: scripted(responses).api, plugins: [new AGUIPlugin({ autoContinue: true, tools })] });
  onTestFinished(() => agent.dispose());
  await agent.ready;
  return agent;
}

async function threadOf({ pick, below }) {
  const piece = (n) => {
    const id = pick(['c', `c${n}`]);
    return pick([
      text(`m${n}`, 'Text'),
      reasoning(`r${n}`, 'Hm'),
      call(id, pick(['shared', 'withheld', 'asks', 'backend'])),
      [...call(id, 'backend'), result(id, 'found', `result${n}`)],
      [result(`lost${n}`, 'early')],
    ]);
  };
  const agent = await open(Array.from({ length: 9 }, (_, n) => run(piece(2 * n), piece(2 * n + 1))));
  for (let turn = 0; turn < 4; turn++) await (turn && !below(4) ? agent.regenerate() : agent.send({ input: 'Go' }));
  return agent.exportThread();
}

/** Each takes the list and two places in it. */
const EDITS = [
  (list, at) => list.toSpliced(at, 1),
  (list, at) => list.slice(0, at + 1),
  (list, at) => list.slice(at),
  (list, at) => list.with(at, { ...list[at], extraInfo: { liked: at } }),
  (list, at) => list.with(at, { ...list[at], content: 'Edited' }),
  (list, at) => list.with(at, { ...list[at], own: true }),
  (list, at, to) => list.toSpliced(at, 1).toSpliced(to, 0, list[at]),
  (list, at) => list.toSpliced(at, 0, { id: `new${list.length}`, role: 'user', content: 'New' }),
  (list, at) => list.toSpliced(at, 0, { id: `sealed${list.length}`, role: 'reasoning', encryptedValue: 'x' }),
  (list, at, to) =>
    list.toSpliced(at + 1, 0, {
      id: `a${list.length}`,
      role: 'tool',
      toolCallId: to % 2 ? 'c' : `c${to}`,
      content: '1',
    }),
];

it.each(seeds(150))('gives what a deep copy of the list gives, seed %i', async (seed) => {
  const random = seeded(seed);
  const saved = await threadOf(random);
  const [same, copied] = await Promise.all([open([]), open([])]);
  for (const agent of [same, copied]) agent.importThread(saved);
  for (let round = 0; round < 4; round++) {
    let list = same.getState().messages;
    for (let edits = 1 + random.below(2); edits-- && list.length; )
      list = random.pick(EDITS)(list, random.below(list.length), random.below(list.length));
    copied.setMessages(structuredClone(list));
    same.setMessages(list);
    expect(same.getState()).toEqual(copied.getState());
    expect(same.exportThread()).toEqual(copied.exportThread());
    expect(same.getWireMessages()).toEqual(copied.getWireMessages());
  }
});

const plain = (length) => Array.from({ length }, (_, i) => ({ id: `h${i}`, role: 'user', content: `${i}` }));

it('sends a change of extraInfo, or a removal, without any message', async () => {
  const agent = await open([]);
  agent.setMessages(plain(100));
  const { messages } = agent.getState();
  const sent = (list) => shortened({ do: 'setMessages', messages: list }, messages);
  expect(sent(messages.with(5, { ...messages[5], extraInfo: 1 }))).toMatchObject({
    messages: [null, null, null],
    kept: [
      [0, 5],
      [5, 1, 1],
      [6, 94],
    ],
  });
  expect(sent(messages.toSpliced(5, 1))).toMatchObject({
    messages: [null, null],
    kept: [
      [0, 5],
      [6, 94],
    ],
  });
});

it.each([
  ['content', (message) => Object.assign(message, { content: 'Changed' })],
  ['text', (message) => Object.assign(message.parts[0], { text: 'Changed' })],
  ['extraInfo', (message) => Object.assign(message.extraInfo, { note: 'Changed' })],
])('takes a change of %s that the app made in the snapshot itself', async (_name, change) => {
  const agent = await open([run(text('a', 'One')), run(text('b', 'Two'))]);
  await agent.send({ input: 'Go' });
  const { messages } = agent.getState();
  change(messages[1]);
  agent.setMessages([...messages]);
  await agent.regenerate();
  agent.switchBranch('b', 0);
  expect(JSON.stringify(agent.getState().messages[1])).toContain('Changed');
});

it("refuses a null of the app's own", async () => {
  const agent = await open([]);
  agent.setMessages(plain(2));
  expect(() => agent.setMessages([...agent.getState().messages, null])).toThrow(/messages\/2/);
});
