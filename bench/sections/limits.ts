import { ENDLESS } from '../../e2e/limits/streams.js';
import type { Refusal } from '../fresh/limit.js';
import { options } from '../harness/options.js';
import { inFreshProcess } from '../harness/processes.js';
import { figure, printTable, target } from '../harness/report.js';
import { sample } from '../harness/timing.js';

const MOST_MS = 2000;
const MOST_MIB = 512;

export async function run(): Promise<void> {
  const rows: string[][] = [];
  for (const [index, [name]] of ENDLESS.entries()) {
    if (options.quick && index % 6) continue;
    const { ms, mebibytes } = await sample(3, () => inFreshProcess<Refusal>('limit', index));
    const verdict = target(`${MOST_MS / 1000} s and ${MOST_MIB} MiB`, ms <= MOST_MS && mebibytes <= MOST_MIB);
    rows.push([String(name), figure(ms), figure(mebibytes), verdict]);
  }
  printTable(
    'Reaching a limit',
    "Medians in a fresh process, from `send` to the `limit` error, with the response's bytes coming as fast as they " +
      "are taken. The time leaves out making them, and the memory is the engine's.",
    ['Response', 'Time, ms', 'Memory, MiB', 'Target'],
    rows,
  );
}
