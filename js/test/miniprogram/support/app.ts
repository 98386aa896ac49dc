// The built entry, running in a stripped context for the length of one test.
import { readFileSync } from 'node:fs';
import { brotliCompressSync, constants } from 'node:zlib';
import { expect, onTestFinished, vi } from 'vitest';
import { bundleMiniprogram } from '../../../../scripts/build-miniprogram.js';
import { sse } from '../../support/streams.js';
import { Behavior, mount } from './component.js';
import { createDevice } from './device.js';

export const PACKAGE = '/miniprogram_npm/agui-wasm';

// The release's level of compression would take most of a minute.
export const binary = brotliCompressSync(readFileSync('build/agui.wasm'), {
  params: { [constants.BROTLI_PARAM_QUALITY]: 0 },
});
const bundle = await bundleMiniprogram();

/** Waits for a condition, however loaded the machine is. */
export const until = (check) => vi.waitFor(check, { timeout: 30_000, interval: 5 });

/** Call it before `launch`. Time runs as usual, and the result jumps past the default idle timeout. */
export function skippableTime() {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'], shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
  return () => vi.advanceTimersByTime(300_000);
}

/** The test fails if setData breaks a limit, or if an error is logged and not taken from `errors`. */
export function launch({ faults = [], files = {}, wx = {} } = {}) {
  const all = { [`${PACKAGE}/index.js`]: bundle, [`${PACKAGE}/agui.wasm.br`]: binary, ...files };
  const errors = [];
  const console = { error: (...logged) => errors.push(logged.join(' ')) };
  const device = createDevice({ read: (path) => all[path], faults, wx, globals: { Behavior, console, Date } });
  const sdk = device.require('agui-wasm');
  const mounted = [];
  onTestFinished(() => {
    for (const { detach } of mounted) detach();
    expect([...errors, ...mounted.flatMap(({ audit }) => audit.violations)]).toEqual([]);
  });
  const app = {
    ...device,
    sdk,
    errors,
    mount(definition) {
      mounted.push(mount(definition));
      return mounted.at(-1);
    },
    /** A component with nothing but the behavior. `shown` reads `this.data.agent`. */
    chat(chatEndpoint, options = {}, view = undefined) {
      const component = app.mount({ behaviors: [sdk.AgentBehavior({ api: { chatEndpoint }, ...options }, view)] });
      return { ...component, agent: component.self.agent, shown: () => component.self.data.agent };
    },
  };
  return app;
}

/** An endpoint with no network, whose open request the test feeds by hand. */
export function byHand() {
  const requests = [];
  let open;
  return {
    url: 'by-hand',
    requests,
    transport({ body }, sink) {
      requests.push(JSON.parse(body));
      open = sink;
      return () => {};
    },
    write: (...events) => open.chunk(sse(events.flat())),
    end(...events) {
      const sink = open;
      sink.chunk(sse(events.flat()));
      sink.end();
    },
  };
}

/** An endpoint with no network that answers request n with responses[n] at once. */
export function playing(...responses) {
  const endpoint = byHand();
  return {
    ...endpoint,
    transport(request, sink) {
      queueMicrotask(() => endpoint.end(responses.shift()));
      return endpoint.transport(request, sink);
    },
  };
}
