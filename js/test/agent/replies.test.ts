// What crosses from the binary to JavaScript, seen through the header of each reply.
import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { PANICKED } from '../../src/engine/abi.js';
import { libraryWith } from '../support/instances.js';
import { hold } from '../support/server.js';
import { run, text } from '../support/streams.js';
import { chat, concluding, record, shown, speaking, untilSaid } from './harness.js';

const binary = new WebAssembly.Module(readFileSync('build/agui.wasm'));
const large = 'x'.repeat(100_000);

/** `onReply` gets the header's words: the kind, then the address and size of the data. */
async function observed(onReply) {
  const { createAgent } = await libraryWith(binary, (exports) => ({
    ...exports,
    agui_call(...args) {
      const header = exports.agui_call(...args);
      onReply(new Uint32Array(exports.memory.buffer, header, 3));
      return header;
    },
  }));
  return createAgent;
}

it('holds neither the history nor the state, and an event only if it has a listener', async () => {
  let bytes = 0;
  const create = await observed((header) => {
    bytes += header[2];
  });
  const reply = run(
    text('m', 'Hi'),
    { type: 'STATE_DELTA', delta: [{ op: 'add', path: '/n', value: 1 }] },
    { type: 'CUSTOM', name: 'large', value: large },
  );
  const { agent } = await chat([reply, reply, reply], {
    create,
    initialMessages: [{ role: 'user', content: large }],
    initialAgentState: { large },
  });
  // The state that a thread's first change starts from is saved, so that the change can be taken back.
  await agent.send({ input: 'first' });
  bytes = 0;
  await agent.send({ input: 'one' });
  expect(bytes).toBeLessThan(2000);
  record(agent, 'custom');
  await agent.send({ input: 'two' });
  expect(bytes).toBeGreaterThan(large.length);
});

it('fails one agent alone if it reports a panic', async () => {
  let panicking = false;
  const create = await observed((header) => {
    if (panicking) header[0] = PANICKED;
    panicking = false;
  });
  const [culprit, other] = [
    await chat([hold(speaking('m', 'So'))], { create }),
    await chat([hold(speaking('m', 'So'))], { create }),
  ];
  const sent = [culprit, other].map(({ agent }) => agent.send({ input: 'hi' }));
  for (const { agent } of [culprit, other]) await untilSaid(agent, 'So');
  panicking = true;
  culprit.server.exchanges[0].end(concluding('m', ' far'));
  expect(await sent[0]).toBe('failed');
  other.server.exchanges[0].end(concluding('m', ' far'));
  expect(await sent[1]).toBe('success');
  expect(culprit.agent.getState().error.kind).toBe('wasm');
  expect([shown(culprit.agent)[1], shown(other.agent)[1]]).toEqual(['assistant: So', 'assistant: So far']);
  expect(await culprit.agent.send({ input: 'again' })).toBe('success');
});
