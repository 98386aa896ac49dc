import type { Opening } from '../agent/commands.js';
import type { SettleEffect } from '../agent/effect-types.js';
import type { Effects } from '../agent/effects.js';
import type { Session } from '../agent/session.js';

/**
 * The core makes a side request from a copy of the thread, in an agent of its own, which `open` gives with its effects.
 * If it is refused during a run, it waits for the end of that.
 */
export async function requestAside(
  { outlet }: Session,
  params: object | undefined,
  open: (opening: Opening) => Effects,
): Promise<unknown> {
  for (;;) {
    const { session: aside, awaiting } = open({ ...outlet.tree.opening(outlet.state), aside: true });
    let outcome: Partial<SettleEffect> = {};
    awaiting.push((settled) => (outcome = settled));
    const status = await aside.run({ ...params, do: 'request' });
    const { error } = aside.outlet.state;
    aside.detach(true);
    if (status === 'success') return outcome.result;
    if (!outcome.error || outlet.state.status !== 'loading')
      throw Object.assign(new Error('The server cancelled the request.'), error);
    await new Promise((resolve, reject) => outlet.waiters.push({ resolve, reject }));
  }
}
