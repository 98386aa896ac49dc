import assert from 'node:assert/strict';
import {
  AGUIPlugin,
  type AGUIPluginOptions,
  type Agent,
  createAgent,
  type Endpoint,
  type MessageInput,
} from 'agui-wasm';
import type { Trial } from '../harness/timing.js';
import { ENDPOINT, toChunks } from '../workloads/network.js';
import { run } from '../workloads/pieces.js';
import type { WireEvent } from '../workloads/workload.js';

/** One kind of input, which `trial` makes at any size. `size` is the smaller of the two that are timed. */
export interface Shape {
  size: number;
  trial(size: number): Trial;
}

export interface Setting {
  plugin?: AGUIPluginOptions;
  endpoint?: Partial<Endpoint>;
  initialMessages?: MessageInput[];
}

export const times = <Item>(length: number, make: (index: number) => Item): Item[] =>
  Array.from({ length }, (_, index) => make(index));

export const wide = (size: number): Record<string, string> =>
  Object.fromEntries(times(size, (i) => [`key${i}`, `value ${i}`]));

export const say = (messageId: string, delta: string): WireEvent => ({ type: 'TEXT_MESSAGE_CHUNK', messageId, delta });

/** A loaded agent whose request n, to any route, is answered with `reply(n)`. Nobody reads its state meanwhile. */
export async function agentFor(reply: (n: number) => Uint8Array[], setting: Setting = {}): Promise<Agent> {
  let requests = 0;
  const transport: Endpoint['transport'] = (_request, sink) => {
    const chunks = reply(requests++);
    queueMicrotask(() => {
      for (const chunk of chunks) sink.chunk(chunk);
      sink.end();
    });
    return () => {};
  };
  const agent = createAgent({
    api: { chatEndpoint: { url: ENDPOINT, transport, ...setting.endpoint } },
    plugins: [new AGUIPlugin(setting.plugin)],
    initialMessages: setting.initialMessages,
  });
  await agent.ready;
  return agent;
}

export const response = (events: WireEvent[]): Uint8Array[] => toChunks({ events: run(events) });

/** Times `act`, after which `count` has to find the size in the agent. */
export function acting(
  size: number,
  open: (size: number) => Promise<Agent>,
  act: (agent: Agent, size: number) => unknown,
  count: (agent: Agent, size: number) => unknown,
): Shape {
  const trial: Shape['trial'] = (n) => async () => {
    const agent = await open(n);
    return async () => {
      await act(agent, n);
      return () => {
        assert.equal(agent.getState().error, null);
        assert.equal(count(agent, n), n);
        agent.dispose();
      };
    };
  };
  return { size, trial };
}

/** Times one turn, with a chunk for each event. */
export function turn(
  size: number,
  events: (size: number) => WireEvent[],
  count: (agent: Agent, size: number) => unknown,
  setting?: Setting,
): Shape {
  const open = (n: number): Promise<Agent> => {
    const chunks = response(events(n));
    return agentFor((request) => (request ? response([]) : chunks), setting);
  };
  return acting(size, open, (agent) => agent.send({ input: 'Go' }), count);
}
