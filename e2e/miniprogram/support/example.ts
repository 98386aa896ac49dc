// The example project, open in a framework for the length of one test, with what a person can do to it.
import { expect, inject, onTestFinished, vi } from 'vitest';
import { launch } from './app.js';

export const until = (check) => vi.waitFor(check, { timeout: 30_000, interval: 10 });

/** Starts the app at `page`. `self`, `dom` and `audit` are of that page, and the functions act on the one that shows. */
export function openExample(framework, page, options = {}) {
  const warned = vi.spyOn(console, 'warn');
  const logged = vi.spyOn(console, 'error');
  const app = launch(framework, page, { project: inject('project'), endpoint: inject('endpoint'), ...options });
  onTestFinished(() => {
    app.kill();
    const errors = [...logged.mock.calls, ...warned.mock.calls];
    vi.restoreAllMocks();
    expect([...app.violations(), ...errors]).toEqual([]);
  });

  const { self, dom, audit } = app.top();
  const shown = () => app.top().dom.textContent;
  const all = (tag) => [...app.top().dom.querySelectorAll(`${tag}, wx-${tag}`)];
  const fire = (element, name, detail = {}) => element.__wxElement.triggerEvent(name, detail, { bubbles: true });
  /** `place` picks among several with that label, and counts from the end if it is negative. */
  const tap = async (label, place = -1) => {
    const labelled = () =>
      ['button', 'view', 'text']
        .map((tag) => all(tag).filter(({ textContent }) => textContent.trim() === label))
        .find((found) => found.length)
        ?.at(place);
    await until(() => expect(labelled(), `"${label}" in: ${shown()}`).toBeDefined());
    fire(labelled(), 'tap');
  };
  const type = (value) => fire(all('textarea')[0], 'input', { value });
  const { threads } = app.device.require('/lib/threads');
  return {
    ...app,
    self,
    dom,
    audit,
    network: app.device.network,
    all,
    shown,
    tap,
    type,
    typed: () => app.top().self.selectComponent('#composer').data.text,
    say(value) {
      type(value);
      return tap('发送');
    },
    /** Taps, and waits for the page that this opens. */
    async go(label) {
      const from = app.top();
      await tap(label);
      await until(() => expect(app.top() === from).toBe(false));
    },
    shows: (text) => until(() => expect(shown()).toMatch(text)),
    rests: (status = 'success') => until(() => expect(app.top().self.data.agent.status).toBe(status)),
    /** Ends the app once it has stored everything, and starts it again. */
    async restart() {
      await threads.flush();
      return openExample(framework, page, { ...options, storage: app.kill() });
    },
  };
}
