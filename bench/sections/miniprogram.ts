import { chosen, options } from '../harness/options.js';
import { figure, kilobytes, printNote, printTable } from '../harness/report.js';
import { median } from '../harness/timing.js';
import { hasJsc, turnsUnderJsc } from '../miniprogram/jsc.js';
import { longAnswers } from '../miniprogram/long-answers.js';
import { setDataCalls } from '../miniprogram/set-data.js';
import { namesOf, workload } from '../workloads/index.js';
import { answer } from '../workloads/pieces.js';
import { TARGETED } from '../workloads/targeted.js';
import { seeded } from '../workloads/workload.js';

const HISTORIES = [4, 400];
const DELTAS = 150;
const PACE_MS = 20;
const JSC_TITLE = 'A mini-program with no JIT';

const sum = (values: number[]): number => values.reduce((a, b) => a + b, 0);

async function setData(): Promise<void> {
  const rows: string[][] = [];
  for (const history of HISTORIES) {
    const calls = await setDataCalls(answer(seeded(options.seed), { deltas: DELTAS, history }), PACE_MS);
    const [first, turn] = [calls.history, calls.turn].map((list) => list.map(({ bytes }) => bytes));
    const figures = [turn.length, sum(turn), Math.max(...turn), first.length].map(figure);
    rows.push([figure(history), ...figures, kilobytes(sum(first))]);
  }
  printTable(
    "A mini-program's setData",
    `One answer of ${DELTAS} tokens, ${PACE_MS} ms apart, in a stand-in for WeChat that runs in Node. ` +
      'The history is sent once, beforehand. Sizes are of JSON in UTF-8.',
    ['Messages', 'Calls', 'Bytes', 'Largest call, bytes', 'History, calls', 'History, KB'],
    rows,
  );
}

async function withoutJit(): Promise<void> {
  const rows: string[][] = [];
  for (const name of chosen(namesOf(TARGETED))) {
    const work = workload(name, options.seed);
    const { loadMs, turns } = await turnsUnderJsc(work, options.quick ? 1 : 3);
    const streamMs = median(turns.map((turn) => turn.streamMs));
    const sendMs = median(turns.map((turn) => turn.sendMs));
    const events = work.events.length;
    rows.push([name, ...[events, loadMs, sendMs, streamMs, (streamMs * 1000) / events].map(figure)]);
  }
  printTable(
    JSC_TITLE,
    'Under `jsc --useJIT=0`, which is not a phone. Loading runs from `require` to `ready`, with the binary already ' +
      'decompressed. The other times are medians: from `send` to the request, and for the chunks, fed back to back ' +
      'with a snapshot after each. They leave out most setData calls, which follow the clock.',
    ['Workload', 'Events', 'Load, ms', 'Send, ms', 'Chunks, ms', 'µs an event'],
    rows,
  );
}

export async function run(): Promise<void> {
  await setData();
  await longAnswers();
  if (hasJsc()) await withoutJit();
  else printNote(JSC_TITLE, 'Skipped: `jsc` is not on PATH. Debian has it in libjavascriptcoregtk-4.0-bin.');
}
