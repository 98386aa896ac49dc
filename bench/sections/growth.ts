import { RESPONSE_SHAPES } from '../growth/response.js';
import { STATE_SHAPES } from '../growth/state.js';
import { THREAD_SHAPES } from '../growth/thread.js';
import { figure, printTable, target } from '../harness/report.js';
import { race } from '../harness/timing.js';
import { LARGE } from '../workloads/index.js';

const MAX_RATIO = 20;

export async function run(): Promise<void> {
  const rows: string[][] = [];
  for (const [name, { size, trial }] of Object.entries({ ...STATE_SHAPES, ...RESPONSE_SHAPES, ...THREAD_SHAPES })) {
    const ms = await race({ small: trial(size), large: trial(LARGE * size) }, { warmUpMs: 100, measureMs: 500 });
    const ratio = ms.large / ms.small;
    const verdict = target(`under ${MAX_RATIO}x`, ratio < MAX_RATIO);
    rows.push([name, ...[size, ms.small, ms.large].map(figure), `${figure(ratio)}x`, verdict]);
  }
  printTable(
    'Shapes that invite quadratic cost',
    'Median milliseconds for a number of things, and for ten times as many. The state is read only at the end, as ' +
      'each snapshot that is read copies the lists and objects that have changed. Quadratic cost would show as 100x.',
    ['Shape', 'Number', 'Time ×1', `Time ×${LARGE}`, 'Ratio', 'Target'],
    rows,
  );
}
