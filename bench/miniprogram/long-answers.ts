import { options } from '../harness/options.js';
import { figure, kilobytes, printTable, target } from '../harness/report.js';
import { seeded, type Workload } from '../workloads/workload.js';
import { chineseAnswer, type Shape } from './answers.js';
import { type Example, installExample } from './example.js';
import { setDataCalls } from './set-data.js';

const TOKENS = options.quick ? [10, 100] : [150, 1500];
const PACE_MS = options.quick ? 1 : 20;
const MAX_KB = 300;
const MAX_RATIO = 12;

const ANSWERS: [Shape, string][] = [
  ['markdown', 'Markdown'],
  ['paragraph', 'One paragraph'],
  ['code', 'One code block'],
];

async function measure(shape: Shape, turn: Example['turn']): Promise<{ cells: string[]; kb: number; ratio: number }> {
  const turns: number[][] = [];
  for (const count of TOKENS) turns.push(await turn(chineseAnswer(seeded(options.seed), shape, count), PACE_MS));
  const [short, long] = turns.map((calls) => calls.reduce((a, b) => a + b, 0));
  const cells = [kilobytes(short), kilobytes(long), figure(turns[1].length), `${figure(long / short)}x`];
  return { cells, kb: long / 1000, ratio: long / short };
}

const withNoFormat = async (work: Workload, paceMs: number): Promise<number[]> =>
  (await setDataCalls(work, paceMs)).turn.map(({ bytes }) => bytes);

export async function longAnswers(): Promise<void> {
  const rows: string[][] = [];
  const example = await installExample();
  try {
    for (const [shape, name] of ANSWERS) {
      const { cells, kb, ratio } = await measure(shape, example.turn);
      const targets = [
        target(`at most ${MAX_KB} KB`, kb <= MAX_KB),
        target(`at most ${MAX_RATIO}x`, ratio <= MAX_RATIO),
      ];
      rows.push(['The example', name, ...cells, ...targets]);
    }
  } finally {
    example.remove();
  }
  rows.push(['No `format`', 'Markdown', ...(await measure('markdown', withNoFormat)).cells, '–', '–']);
  const [short, long] = TOKENS.map(figure);
  printTable(
    "A long answer's setData",
    `One turn in Chinese, with tokens of one to three characters, ${PACE_MS} ms apart. The example's chat page runs ` +
      'under glass-easel in Node, which is not a phone. Every setData call of the page and its components counts, as ' +
      'JSON in UTF-8; what the framework passes to a component as a property does not. The last row is a behavior ' +
      'with no `format` and no template, whose pace slows as the text grows.',
    [
      'Page',
      'Answer',
      `${short} tokens, KB`,
      `${long} tokens, KB`,
      `Calls for ${long}`,
      'Ratio',
      'Size target',
      'Ratio target',
    ],
    rows,
  );
}
