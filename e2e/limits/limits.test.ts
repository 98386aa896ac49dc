import { setImmediate } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { call, finished, run, sse, started, text } from '../../js/test/support/streams.js';
import { MIB, measuredLibrary } from './measured.js';
import { ENDLESS, nested } from './streams.js';

const opening = sse([started, ...text('kept', 'So far')]);

function* afterOpening(pieces) {
  yield opening;
  yield* pieces();
}

/** An agent whose first response is `pieces`, and whose later ones say "Fine". */
async function agentFed(pieces) {
  const { createAgent, ...measures } = await measuredLibrary();
  const responses = [pieces];
  const transport = (_request, sink) => {
    let open = true;
    (async () => {
      for (const piece of responses.shift() ?? [sse(run(text(crypto.randomUUID(), 'Fine')))]) {
        await setImmediate();
        if (!open) return;
        sink.chunk(piece);
      }
      sink.end();
    })();
    return () => {
      open = false;
    };
  };
  return { agent: createAgent({ api: { chatEndpoint: { url: '', transport } } }), ...measures };
}

it('runs under the cap', () => {
  expect(() => new WebAssembly.Memory({ initial: 1 }).grow(512 * 16)).toThrow(RangeError);
});

it.each(ENDLESS)('%s gives a limit error and keeps the conversation', async (_name, pieces, message) => {
  const { agent, memories } = await agentFed(afterOpening(pieces));
  expect(await agent.send({ input: 'hi' })).toBe('failed');
  const { error, messages } = agent.getState();
  expect(error).toMatchObject({ kind: 'limit', retryable: false, message: expect.stringMatching(message) });
  expect(messages.map(({ parts }) => parts[0].text)).toEqual(['hi', 'So far']);
  expect([await agent.regenerate(messages[0].id), agent.getState().error]).toEqual(['success', null]);
  expect(memories).toHaveLength(1);
});

it.each(ENDLESS.filter(([, , message]) => /16 MiB\/|128|20,000/.test(message)))(
  'after %s, setMessages trims the thread and it goes on',
  async (_name, pieces) => {
    const { agent, memories } = await agentFed(afterOpening(pieces));
    await agent.send({ input: 'hi' });
    agent.setMessages((list) => list.slice(1));
    agent.setMessages((list) => [{ role: 'user', content: 'Again' }, ...list.slice(1)]);
    expect([await agent.send({ input: 'And?' }), agent.getState().error]).toEqual(['success', null]);
    expect(agent.getState().messages.map(({ content }) => content)).toEqual(['Again', 'And?', 'Fine']);
    expect(memories).toHaveLength(1);
  },
);

it('takes an event of nearly 16 MiB, and JSON nested 500 deep', async () => {
  const long = 'x'.repeat(16 * MIB - 1000);
  const { agent } = await agentFed([sse(run(text('m', long), call('c', 'f', nested(500))))]);
  expect(await agent.send({ input: 'hi' })).toBe('success');
  agent.importThread(agent.exportThread());
  expect(agent.getState().messages[1].content).toHaveLength(long.length);
});

it('takes the echo of an attachment larger than 16 MiB', async () => {
  const content = [{ type: 'image', source: { type: 'data', mimeType: 'image/png', value: 'A'.repeat(20 * MIB) } }];
  const messages = [{ id: 'u', role: 'user', content }];
  const { agent } = await agentFed([sse([started, { type: 'MESSAGES_SNAPSHOT', messages }, finished])]);
  agent.setMessages(messages);
  expect(await agent.send({})).toBe('success');
});

it.each([
  ['too deep', () => JSON.parse(nested(600)), /512/],
  ['too large', () => 'x'.repeat(65 * MIB), /64 MiB/],
])("refuses the app's own state if it is %s", async (_name, value, message) => {
  const { agent } = await agentFed([]);
  await agent.ready;
  expect(() => agent.setAgentState('a', value())).toThrow(message);
  expect(agent.getAgentState()).toEqual({});
});
