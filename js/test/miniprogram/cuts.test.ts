// WeChat may cut a request at 60 s, and does cut it in the background.
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { hangUp, hold, serve } from '../support/server.js';
import { call, run, text } from '../support/streams.js';
import { launch, skippableTime, until } from './support/app.js';

const logOf = ({ threadId, runId }) =>
  run(text('m', 'one ', 'two'))
    .map((event) => ('runId' in event ? { ...event, threadId, runId } : event))
    .map((event, id) => `id: ${id}\ndata: ${JSON.stringify(event)}\n\n`);

const WAYS = {
  connect: (url) => ({ connect: (about) => ({ url, body: about }) }),
  resume: () => ({ resume: true }),
  neither: () => ({}),
};

/** A turn that has shown its first token. `held` more connections stall there too, and the next brings the end. */
async function midAnswer(way, { held = 0, later = [], ...endpoint } = {}) {
  const upTo = (end) => logOf(server.requests[0]).slice(0, end).join('');
  const stalled = Array.from({ length: held + 1 }, () => (exchange) => exchange.write(upTo(3)));
  const server = await serve([...stalled, ...later, (exchange) => exchange.end(upTo())]);
  skippableTime();
  const app = launch();
  const { agent, shown } = app.chat({ url: server.url, ...WAYS[way](server.url), ...endpoint });
  const statuses = new Set();
  agent.subscribe(({ status }) => statuses.add(status));
  const turn = agent.send({ input: 'Hi' });
  await until(() => expect(shown().messages[1]?.content).toBe('one '));
  return { app, server, agent, shown, turn, statuses };
}

/** Lets the clock jump, with time for the sockets in between. */
async function pass(seconds, step = 10) {
  for (let passed = 0; passed < seconds; passed += step) {
    await vi.advanceTimersByTimeAsync(step * 1000);
    await new Promise(setImmediate);
  }
}

describe.each(['connect', 'resume'])('with %s', (way) => {
  it('the answer goes on after any time in the background', async () => {
    const { app, server, shown, turn, statuses } = await midAnswer(way, { idleTimeout: 30_000 });
    app.leave();
    await pass(1200);
    expect(server.exchanges).toHaveLength(1);
    app.comeBack();
    expect(await turn).toBe('success');
    expect(shown().messages[1].content).toBe('one two');
    expect(statuses).not.toContain('failed');
  });

  it('it goes on after many cuts at 60 s, though the server only pings in between', async () => {
    const { app, server, shown, turn, statuses } = await midAnswer(way, { held: 8 });
    for (let n = 0; n <= 8; n++) {
      const exchange = await server.exchange(n);
      await pass(60, 60);
      exchange.write(`: ping ${n}\n\n`);
      await until(() => expect(String(app.network.lastChunk)).toContain(`ping ${n}`));
      app.network.interrupt('timeout');
    }
    expect(await turn).toBe('success');
    expect(shown().messages[1].content).toBe('one two');
    expect(statuses).not.toContain('failed');
  });

  it('it gives up on a server that keeps hanging up', async () => {
    const { app, server, turn } = await midAnswer(way, { later: Array(40).fill(hangUp) });
    app.network.interrupt('timeout');
    const clock = setInterval(() => vi.advanceTimersByTime(1000), 5);
    onTestFinished(() => clearInterval(clock));
    expect(await turn).toBe('failed');
    expect(server.exchanges).toHaveLength(6);
  });
});

describe('with neither', () => {
  const remedy = /give the endpoint "connect" or "resume"/;

  it.each([
    ['a timeout', 0, 'timeout'],
    ['any failure after a minute', 59, '-100:net::ERR_CONNECTION_CLOSED'],
  ])('%s names the cut at 60 s and the remedy, and keeps the text', async (_name, seconds, reason) => {
    const { app, shown, turn } = await midAnswer('neither');
    await pass(seconds, 1);
    app.network.interrupt(reason);
    expect(await turn).toBe('failed');
    expect(shown()).toMatchObject({ error: { kind: 'network' }, canRetry: true, messages: [{}, { content: 'one ' }] });
    expect(shown().error.message).toMatch(/after 60 s/);
    expect(shown().error.message).toMatch(remedy);
  });

  it('the background is named, also if the app slept past idleTimeout and hears of the cut late', async () => {
    const { app, shown, turn } = await midAnswer('neither');
    for (const listener of app.onAppHide) listener();
    await pass(600);
    app.comeBack();
    app.network.interrupt();
    expect(await turn).toBe('failed');
    expect(shown().error.message).toMatch(/in the background/);
    expect(shown().error.message).toMatch(remedy);
  });

  it('another failure is not blamed on WeChat', async () => {
    const { app, shown, turn } = await midAnswer('neither');
    app.network.interrupt('reset');
    await turn;
    expect(shown().error.message).not.toMatch(/WeChat/);
  });
});

describe('a request that is due in the background', () => {
  async function slowTool() {
    const server = await serve([run(call('c', 'pick')), run(text('m', 'Picked'))]);
    skippableTime();
    const app = launch();
    let finish;
    const tools = [{ name: 'pick', type: 'frontend', handler: () => new Promise((resolve) => (finish = resolve)) }];
    const chat = app.chat(server.url, { plugins: [new app.sdk.AGUIPlugin({ autoContinue: true, tools })] });
    const turn = chat.agent.send({ input: 'Hi' });
    await until(() => expect(finish).toBeDefined());
    await server.exchanges[0].closed;
    await new Promise((resolve) => setTimeout(resolve, 400));
    app.leave();
    await pass(10);
    finish('photo');
    await pass(600);
    expect(server.exchanges).toHaveLength(1);
    return { ...chat, app, server, turn };
  }

  it('goes out when the app shows again', async () => {
    const { app, turn, shown } = await slowTool();
    app.comeBack();
    expect(await turn).toBe('success');
    expect(shown().messages.slice(-1)[0].content).toBe('Picked');
  });

  it('does not, if the run has been stopped', async () => {
    const { app, agent, turn, server } = await slowTool();
    agent.stop();
    app.comeBack();
    expect(await turn).toBe('stopped');
    await pass(10, 1);
    expect(server.exchanges).toHaveLength(1);
  });

  it('goes out at once in the first five seconds', async () => {
    const server = await serve([hold()]);
    const app = launch();
    const { agent } = app.chat(server.url);
    await agent.ready;
    for (const listener of app.onAppHide) listener();
    void agent.send({ input: 'Hi' });
    expect((await server.exchange(0)).body.messages).toHaveLength(1);
  });
});
