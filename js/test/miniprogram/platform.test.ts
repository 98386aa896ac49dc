import { describe, expect, it } from 'vitest';
import { call, run, text } from '../support/streams.js';
import { binary, byHand, launch, PACKAGE, playing, until } from './support/app.js';

it('runs in a context without the globals that phones lack', () => {
  const missing =
    'TextDecoder TextEncoder AbortController globalThis BigInt Proxy fetch crypto performance queueMicrotask ' +
    'structuredClone URL requestAnimationFrame WebAssembly eval process Buffer window';
  const probe = `exports.kinds = [${missing.replace(/\w+/g, 'typeof $&,')}]; exports.compile = () => new Function('');`;
  const { kinds, compile } = launch({ files: { '/probe.js': probe } }).require('/probe');
  expect(new Set(kinds)).toEqual(new Set(['undefined']));
  expect(compile).toThrow('Code generation');
});

describe('the binary', () => {
  it('loads once for the app, when the first component is attached', async () => {
    const app = launch();
    const behaviors = [app.sdk.AgentBehavior({ api: { chatEndpoint: 'unused' } })];
    await new Promise(setImmediate);
    expect(app.loads).toEqual([]);
    const agents = [app.mount({ behaviors }), app.mount({ behaviors })].map(({ self }) => self.agent);
    await Promise.all(agents.map(({ ready }) => ready));
    expect(app.loads).toEqual([`${PACKAGE}/agui.wasm.br`]);
  });

  it('says what to do when it is not there, and loads from the right path on the next send', async () => {
    const path = `/chat${PACKAGE}/agui.wasm.br`;
    const app = launch({ files: { [`${PACKAGE}/agui.wasm.br`]: undefined, [path]: binary } });
    const { agent, shown } = app.chat(playing(run(text('m', 'Hello'))));
    await expect(agent.ready).rejects.toThrow('build npm');
    expect(await agent.send({ input: 'Hi' })).toBe('failed');
    expect(shown().error).toMatchObject({ kind: 'wasm', message: expect.stringContaining('configureWasm') });
    app.sdk.configureWasm(path);
    expect(await agent.send({})).toBe('success');
    expect(shown().messages.map(({ content }) => content)).toEqual(['Hi', 'Hello']);
  });

  it('is refused if it is some other module', async () => {
    const app = launch({ files: { '/empty.wasm': Buffer.from('\0asm\x01\0\0\0') } });
    app.sdk.configureWasm('/empty.wasm');
    await expect(app.chat('unused').agent.ready).rejects.toThrow('ABI version');
  });

  it.each([['https://example.com/agui.wasm'], ['/agui.js'], [new Uint8Array(8)]])('cannot come from %s', (source) => {
    expect(() => launch().sdk.configureWasm(source)).toThrow('in the code package');
  });

  it('needs WXWebAssembly', async () => {
    const app = launch();
    delete app.globals.WXWebAssembly;
    await expect(app.chat('unused').agent.ready).rejects.toThrow('Update WeChat');
  });

  it('does not start without secure random bytes', async () => {
    const getRandomValues = ({ fail }) => fail({ errMsg: 'getRandomValues:fail' });
    await expect(launch({ wx: { getRandomValues } }).chat('unused').agent.ready).rejects.toThrow('random bytes');
  });

  it('makes other ids on each launch', async () => {
    const agents = [launch(), launch()].map((app) => app.chat('unused').agent);
    await Promise.all(agents.map(({ ready }) => ready));
    expect(agents[0].getState().threadId).not.toBe(agents[1].getState().threadId);
  });
});

describe('UTF-8', () => {
  it.each([
    ['U+FEFF at the start of each token', ['\uFEFFa', '\uFEFFb', '\uFEFFc', '\uFEFFd']],
    ['the edges of each length', ['\u007F\u0080\u07FF\u0800\uD7FF\uE000\uFFFF\u{10000}\u{10FFFF}']],
    ['two megabytes with astral characters at every offset', ['a😀中𠮷é'.repeat(150_000)]],
  ])('carries %s both ways', async (_name, tokens) => {
    const endpoint = byHand();
    const { agent } = launch().chat(endpoint);
    await agent.ready;
    const input = tokens.join('');
    void agent.send({ input });
    for (const event of run(text('m', ...tokens))) endpoint.write(event);
    expect(endpoint.requests[0].messages[0].content === input).toBe(true);
    expect(agent.getState().messages[1].content === input).toBe(true);
  });
});

it("aborts a handler's signal once, without AbortController", async () => {
  const app = launch();
  const { agent } = app.chat(playing(run(call('c', 'wait'))));
  const heard = [];
  let signal;
  const handler = (_args, context) => {
    signal = context.signal;
    return new Promise(() => {});
  };
  agent.setTool({ name: 'wait', type: 'frontend', handler });
  void agent.send({ input: 'Hi' });
  await until(() => expect(signal?.aborted).toBe(false));
  const removed = () => heard.push('removed');
  signal.onabort = ({ type }) => heard.push(type);
  signal.addEventListener('abort', removed);
  signal.removeEventListener('abort', removed);
  signal.addEventListener('abort', () => signal.throwIfAborted());
  signal.addEventListener('abort', () => heard.push(signal.reason.name));
  agent.stop();
  agent.resetAgent();
  expect(heard).toEqual(['abort', 'AbortError']);
  expect(app.errors.splice(0)).toEqual([expect.stringContaining('aborted')]);
});

it('mends half a surrogate pair in the text of a saved thread', async () => {
  const { agent } = launch().chat('unused');
  await agent.ready;
  agent.importThread('{"version":2,"threadId":"t","messages":[{"role":"user","content":"😀\ud83d好"}]}');
  expect(agent.getState().messages[0].content).toBe('😀\ufffd好');
});
