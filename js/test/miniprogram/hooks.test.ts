// @vitest-environment jsdom
// The entries for Taro and uni-app in the stripped context. React and Vue themselves run outside it.
/* biome-ignore-all lint/correctness/useHookAtTopLevel: each test has its own copy of the hooks. */

import { existsSync, readFileSync } from 'node:fs';
import * as react from 'react';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import * as vue from 'vue';
import { describeContract } from '../bindings/contract.js';
import { failOnConsoleOutput } from '../bindings/page.js';
import { closing, createPeer, opening, token } from '../bindings/peer.js';
import { renderHook } from '../bindings/react/render.js';
import { call } from '../support/streams.js';
import { createDevice } from './support/device.js';

const COPIED = '/static/agui.wasm.br';
const BUILT_NPM = '/miniprogram_npm/agui-wasm/agui.wasm.br';
const binary = readFileSync('miniprogram/agui.wasm.br');

function launch(binaryPath = COPIED) {
  const read = (path) => {
    if (path === binaryPath) return binary;
    if (path.startsWith('/dist/')) return existsSync(`.${path}`) ? readFileSync(`.${path}`) : undefined;
    const [, framework] = path.match(/^\/miniprogram_npm\/(react|vue)\.js$/) ?? [];
    return framework && `module.exports = frameworks.${framework};`;
  };
  const device = createDevice({ read, globals: { frameworks: { react, vue }, Date } });
  return { ...device, entry: (name) => device.require(`/dist/cjs/miniprogram/${name}`) };
}

function inScope(use) {
  const scope = vue.effectScope();
  onTestFinished(() => scope.stop());
  return [scope.run(use), () => scope.stop()];
}

const hookOf = (entry, kind) => launch().entry(entry)[kind === 'agent' ? 'useAgent' : 'useStream'];

// A copy, because arrays from the stripped context lack methods that the tests use.
const dataOf = (result) => JSON.parse(JSON.stringify(result));

failOnConsoleOutput();

describeContract('React', {
  define(kind, options) {
    const useHook = hookOf('react', kind);
    return () => {
      const { latest, unmount } = renderHook(useHook, options);
      return { state: () => dataOf(latest()), methods: latest(), unmount };
    };
  },
});

describeContract('Vue', {
  define(kind, options) {
    const useHook = hookOf('vue', kind);
    return () => {
      const [methods, unmount] = inScope(() => useHook(options));
      // Cached, so it changes only if Vue was told.
      const state = vue.computed(() => dataOf(vue.proxyRefs(methods)));
      return { state: () => state.value, methods, unmount };
    };
  },
});

describe('tokens in Vue', () => {
  async function streaming() {
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'] });
    onTestFinished(() => vi.useRealTimers());
    const peer = createPeer();
    const [agent] = inScope(() => launch().entry('vue').useAgent({ api: peer.api }));
    void agent.send({ input: 'Hi' });
    const request = await peer.request(0);
    request.write(opening(), token('a'));
    await vi.advanceTimersByTimeAsync(1000);
    const seen = [];
    vue.watch(agent.messages, (messages) => seen.push(messages[1].content), { flush: 'sync' });
    return { agent, request, seen };
  }

  it('show ten times a second', async () => {
    const { request, seen } = await streaming();
    for (let count = 0; count < 100; count++) {
      request.write(token('b'));
      await vi.advanceTimersByTimeAsync(10);
    }
    await vi.advanceTimersByTimeAsync(100);
    expect(seen.length).toBeGreaterThanOrEqual(10);
    expect(seen.length).toBeLessThanOrEqual(11);
    expect(seen.at(-1)).toBe(`a${'b'.repeat(100)}`);
  });

  it.each([
    ['the end', closing()],
    ['a call', call('c', 'locate')],
    ['a change of state', [{ type: 'STATE_SNAPSHOT', snapshot: { step: 1 } }]],
  ])('wait no longer once %s comes', async (_name, events) => {
    const { request, seen } = await streaming();
    request.write(token('b'));
    expect(seen).toEqual([]);
    request.write(events);
    expect(seen[0]).toBe('ab');
  });

  it('that are held back survive a list made from what shows', async () => {
    const { agent, request } = await streaming();
    request.write(token('b'));
    agent.setMessages([...agent.messages.value, { role: 'system', content: 'Note' }]);
    request.finish(token('c'), closing());
    expect(agent.messages.value[1]).toMatchObject({ content: 'abc', status: 'done' });
  });
});

describe.each(['react', 'vue'])('the entry for %s', (name) => {
  it('has what the web entry has, and what an app needs besides', async () => {
    const web = Object.keys(await (name === 'vue' ? import('agui-wasm/vue') : import('agui-wasm/react')));
    const absent = name === 'vue' ? ['AgentProvider', 'Messages', 'Parts'] : [];
    const expected = [...web, 'createAgent', 'createThreads', 'memoryStorage', 'wxStorage'];
    expect(Object.keys(launch().entry(name)).sort()).toEqual(expected.filter((key) => !absent.includes(key)).sort());
  });

  it('shares its engine with agui-wasm/miniprogram', async () => {
    const app = launch();
    const { api } = createPeer();
    await Promise.all([name, 'index'].map((entry) => app.entry(entry).createAgent({ api }).ready));
    expect(app.loads).toEqual([COPIED]);
  });
});

describe('the binary', () => {
  const load = (app) => app.entry('index').createAgent({ api: createPeer().api }).ready;

  it('is also found where "build npm" puts it', async () => {
    const app = launch(BUILT_NPM);
    await load(app);
    expect(app.loads).toEqual([COPIED, BUILT_NPM]);
  });

  it('is looked for only where configureWasm says', async () => {
    const app = launch();
    app.entry('react').configureWasm('/chat/agui.wasm.br');
    await expect(load(app)).rejects.toThrow('could not load /chat/agui.wasm.br');
    expect(app.loads).toEqual(['/chat/agui.wasm.br']);
  });
});
