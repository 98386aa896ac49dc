import { CONTEST_COLUMNS, CONTEST_METHOD, contest } from '../harness/contest.js';
import { chosen, options } from '../harness/options.js';
import { printTable, target } from '../harness/report.js';
import { namesOf, workload } from '../workloads/index.js';
import type { TARGETED } from '../workloads/targeted.js';

/** How many times as fast as the fastest peer each workload must be. */
const TARGETS: Record<keyof typeof TARGETED, number> = {
  'short-turn': 2.5,
  'long-answer': 5,
  'long-history': 6,
  replay: 20,
  'tool-args': 10,
  'state-deltas': 100,
};

export async function run(): Promise<void> {
  const rows: string[][] = [];
  for (const name of chosen(namesOf(TARGETS))) {
    const { cells, speedUp } = await contest(workload(name, options.seed), { warmUpMs: 1500, measureMs: 4000 });
    rows.push([name, ...cells, target(`at least ${TARGETS[name]}x`, speedUp >= TARGETS[name])]);
  }
  printTable('Beside the peers', CONTEST_METHOD, ['Workload', ...CONTEST_COLUMNS, 'Target'], rows);
}
