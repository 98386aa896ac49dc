// Prints what it takes to refuse one endless response. Argument: its index.
import assert from 'node:assert/strict';
import { createAgent, type Transport } from 'agui-wasm';
import { ENDLESS } from '../../e2e/limits/streams.js';
import { ENDPOINT } from '../workloads/network.js';
import { engineBytes } from './wasm-memory.js';

export type Refusal = Record<'ms' | 'mebibytes', number>;

const [, pieces, message] = ENDLESS[Number(process.argv[2])];
let ms = 0;

const transport: Transport = (_request, sink) => {
  let open = true;
  setImmediate(() => {
    for (const piece of pieces()) {
      const bytes = Buffer.from(piece);
      const start = performance.now();
      sink.chunk(bytes);
      agent.getState();
      ms += performance.now() - start;
      if (!open) return;
    }
    sink.end();
  });
  return () => {
    open = false;
  };
};

const agent = createAgent({ api: { chatEndpoint: { url: ENDPOINT, transport } } });
await agent.send({ input: 'Go' });
assert.equal(agent.getState().error?.kind, 'limit');
assert.match(agent.getState().error?.message ?? '', message);
console.log(JSON.stringify({ ms, mebibytes: engineBytes() / 2 ** 20 } satisfies Refusal));
