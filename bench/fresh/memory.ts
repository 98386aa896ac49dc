// Prints the memory that one turn of our client takes. Arguments: workload, seed, scale.
import assert from 'node:assert/strict';
import { setImmediate } from 'node:timers/promises';
import { client } from '../clients/ours.js';
import { check } from '../harness/check.js';
import { type WorkloadName, workload } from '../workloads/index.js';
import { answer } from '../workloads/pieces.js';
import { type Outcome, seeded, type Workload } from '../workloads/workload.js';
import { engineBytes } from './wasm-memory.js';

export interface MemoryUse {
  wasm: number;
  heap: number;
}

async function play(work: Workload): Promise<Outcome> {
  const turn = await client(work);
  assert.ok(turn);
  return turn();
}

async function inUse(): Promise<MemoryUse> {
  assert.ok(globalThis.gc, 'Run this with --expose-gc.');
  // Node's streams let go of their sources in finalizers, which run between collections.
  for (let pass = 0; pass < 3; pass++) {
    await setImmediate();
    globalThis.gc();
  }
  return { wasm: engineBytes(), heap: process.memoryUsage().heapUsed };
}

const [name, seed, scale] = process.argv.slice(2);
const work = workload(name as WorkloadName, Number(seed), Number(scale));
await play(answer(seeded(0), { deltas: 1 }));
const before = await inUse();
const outcome = await play(work);
check(name, outcome, work);
// No app keeps the request, so it must not count.
outcome.request = undefined;
const after = await inUse();
// This use keeps the snapshot alive until it has been measured.
assert.ok(outcome.thread);
console.log(JSON.stringify({ wasm: after.wasm - before.wasm, heap: after.heap - before.heap } satisfies MemoryUse));
