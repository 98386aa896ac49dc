import { vi } from 'vitest';
import { byHand, launch } from './app.js';

export const rest = () => vi.advanceTimersByTimeAsync(5000);

/** A loaded component on a clock that the test moves. `play` streams one event every 10 ms. */
export async function open(options = {}, formatOf = undefined) {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'] });
  const endpoint = byHand();
  const app = launch();
  const chat = app.chat(endpoint, options, { format: formatOf?.(app.sdk) });
  await chat.agent.ready;
  await rest();
  const play = async (events, params = { input: 'Hi' }) => {
    const before = chat.audit.calls.length;
    void chat.agent.send(params);
    for (const event of events) {
      await vi.advanceTimersByTimeAsync(10);
      endpoint.write(event);
    }
    endpoint.end();
    await rest();
    return chat.audit.calls.slice(before);
  };
  return { ...chat, app, endpoint, play };
}
