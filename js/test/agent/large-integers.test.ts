import { memoryStorage } from 'agui-wasm/storage';
import { expect, it, vi } from 'vitest';
import { hold } from '../support/server.js';
import { call, result, run, sse, started } from '../support/streams.js';
import { opened, site } from '../threads/support.js';
import { chat, partOf, until } from './harness.js';
import { delta, idAt, paying, reload, says, stateSnapshot } from './turns.js';

const LARGE = '9007199254740993';

/** The text of the request that the agent makes next. */
async function nextRequest(agent) {
  const spy = vi.fn(async () => new Response(sse(run()), { headers: { 'content-type': 'text/event-stream' } }));
  agent.setOptions({ api: { chatEndpoint: { url: 'http://127.0.0.1/agent', fetch: spy } } });
  await agent.send({ input: 'Next' });
  return spy.mock.calls[0][1].body;
}

it.each([
  [`{"order":${LARGE}}`, [], 'output-error'],
  [`{"orders":[{"id":-${LARGE}}]}`, [], 'output-error'],
  ['{"order":9007199254740991}', [{ order: Number.MAX_SAFE_INTEGER }], 'output-available'],
  [`{"order":"${LARGE}"}`, [{ order: LARGE }], 'output-available'],
])('the arguments %s give the handler %j', async (args, got, status) => {
  const { agent, paid } = await paying([run(call('c', 'pay', args))]);
  await agent.send({ input: 'Pay' });
  expect([paid, partOf(agent, 'c').status]).toEqual([got, status]);
});

it.each([LARGE, `{"id":${LARGE}}`])('the result %s stays text', async (content) => {
  const { agent } = await chat([run(call('c', 'find'), result('c', content))]);
  await agent.send({ input: 'Find' });
  expect(partOf(agent, 'c').result).toBe(content);
  expect(partOf((await reload(agent)).agent, 'c').result).toBe(content);
});

it.each([
  ['as it is', () => {}, LARGE],
  ['beside a write', (agent) => agent.setAgentState('other', 1), LARGE],
  ['through prepareRequest', (agent) => agent.setOptions({ prepareRequest: (request) => request }), LARGE],
  [
    'through a change of branch',
    (agent) => agent.regenerate().then(() => agent.switchBranch(idAt(agent, -1), 0)),
    LARGE,
  ],
  ['where the app moves it', (agent) => agent.setAgentState('ids', [7, ...agent.getAgentState().ids]), `7,${LARGE}`],
  ['unless the app replaces it', (agent) => agent.setAgentState('ids[0]', 7), '7'],
])('one in the state survives a reload %s', async (_name, change, digits) => {
  const before = await chat([sse(says('A', stateSnapshot({ ids: [0] }))).replace('[0]', `[${LARGE}]`)]);
  await before.agent.send({ input: 'Q' });
  const { agent } = await reload(before.agent);
  await change(agent);
  expect(await nextRequest(agent)).toContain(`"ids":[${digits}]`);
});

it('ids that round alike keep their rows when the thread is saved in mid-run', async () => {
  const ids = ['1152921504606846977', '1152921504606846978', '1152921504606846979'];
  const { server, tab } = await site(
    [hold([started, stateSnapshot({ ids: [], room: 'x'.repeat(1000) })])],
    memoryStorage(),
  );
  const threads = tab();
  const agent = await opened(threads, 't');
  void agent.send({ input: 'Q' });
  const exchange = await server.exchange(0);
  const exports = [];
  for (const [index, id] of ids.entries()) {
    exchange.write(sse([delta({ op: 'add', path: '/ids/0', value: 'ID' })]).replace('"ID"', id));
    await until(agent, ({ agentState }) => agentState.ids?.length > index);
    exports.push(agent.exportThread());
    await threads.flush();
  }
  expect(await nextRequest(await opened(tab(), 't'))).toContain(`"ids":[${ids.toReversed()}]`);
  const { agent: other } = await chat();
  other.importThread(exports[1]);
  expect(await nextRequest(other)).toContain(`"ids":[${ids[1]},${ids[0]}]`);
});

it('one that the server has removed is not saved', async () => {
  const events = says('A', stateSnapshot({ id: 'ID', room: 'x'.repeat(1000) }), delta({ op: 'remove', path: '/id' }));
  const { agent } = await chat([sse(events).replace('"ID"', LARGE)]);
  await agent.send({ input: 'Q' });
  expect(agent.exportThread()).not.toHaveProperty('integers');
});
