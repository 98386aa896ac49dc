import assert from 'node:assert/strict';
import { createAgent } from 'agui-wasm';
import { OPERATION_TRIALS, released, savedText } from '../clients/operations.js';
import { CONTEST_COLUMNS, CONTEST_METHOD, contest } from '../harness/contest.js';
import { chosen, options } from '../harness/options.js';
import { figure, printTable, target } from '../harness/report.js';
import { race, type Trial } from '../harness/timing.js';
import { FEATURES } from '../workloads/features.js';
import { LARGE, namesOf, OPERATIONS, workload } from '../workloads/index.js';
import { messages } from '../workloads/pieces.js';
import { WHOLE } from '../workloads/whole.js';
import { seeded } from '../workloads/workload.js';

const BUDGET = { warmUpMs: 1000, measureMs: 2000 };
const SIZES = Object.entries({ small: 1, large: LARGE });
const HISTORIES = [100, 1000];

async function features(): Promise<void> {
  const rows: string[][] = [];
  for (const name of chosen(namesOf(FEATURES))) {
    const least = name === 'attachment' ? 1 : 2;
    for (const [size, scale] of SIZES) {
      const { cells, speedUp } = await contest(workload(name, options.seed, scale), BUDGET);
      rows.push([name, size, ...cells, target(`${least}x`, speedUp >= least)]);
    }
  }
  const sizes =
    'The attachment is a file of 0.5 or 5 MB, in this turn or an earlier one, and the snapshot restates 100 or 1,000 messages.';
  printTable('Other features', `${CONTEST_METHOD} ${sizes}`, ['Workload', 'Size', ...CONTEST_COLUMNS, 'Target'], rows);
}

async function wholeEvents(): Promise<void> {
  const rows: string[][] = [];
  for (const name of chosen(namesOf(WHOLE))) {
    for (const [size, scale] of SIZES) {
      const { cells } = await contest(WHOLE[name](seeded(options.seed), scale), BUDGET);
      rows.push([name, size, ...cells]);
    }
  }
  printTable(
    'One large event',
    'The same for a response that is not streamed: a text of 1,000 or 10,000 tokens; arguments, a result or a state of ' +
      '100 or 1,000 rows; a snapshot of as many messages that the client did not have.',
    ['Workload', 'Size', ...CONTEST_COLUMNS],
    rows,
  );
}

const parsing =
  (text: string): Trial =>
  async () =>
  async () => {
    const { version } = JSON.parse(text);
    return () => assert.ok(version);
  };

function verdictOn(name: (typeof OPERATIONS)[number], { ours, before, parse }: Record<string, number>): string {
  if (name === 'import')
    return target(`3x, or twice the ${figure(parse)} of \`JSON.parse\``, before >= 3 * ours || ours <= 2 * parse);
  return name === 'update-message' || name === 'set-extra-info' ? target('20x', before >= 20 * ours) : '';
}

async function operations(): Promise<void> {
  const rows: string[][] = [];
  for (const name of chosen(OPERATIONS)) {
    for (const count of HISTORIES) {
      const history = messages(seeded(options.seed), count);
      const ms = await race(
        {
          ours: OPERATION_TRIALS[name](createAgent, history),
          ...(released && { before: OPERATION_TRIALS[name](released, history) }),
          ...(name === 'import' && { parse: parsing(await savedText(createAgent, history)) }),
        },
        BUDGET,
      );
      const verdict = count === HISTORIES.at(-1) ? verdictOn(name, ms) : '';
      const lead = released ? `${figure(ms.before / ms.ours)}x` : '–';
      rows.push([name, ...[count, ms.ours, ms.before].map(figure), lead, verdict]);
    }
  }
  printTable(
    'Editing, saving and restoring',
    'Median milliseconds, beside version 0.1.0 in one process. The first two change one `extraInfo`, which 0.1.0 does ' +
      'with `setMessages`, and `set-messages` edits one text. `export` ends with JSON text, and `import` starts from it.',
    ['Operation', 'Messages', 'Now', '0.1.0', '0.1.0 ÷ now', 'Target'],
    rows,
  );
}

export async function run(): Promise<void> {
  await features();
  await wholeEvents();
  await operations();
}
