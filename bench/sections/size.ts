import { readFileSync } from 'node:fs';
import { brotliCompressSync, gzipSync } from 'node:zlib';
import { BUDGET, driverCode, firstPaintCode } from '../../scripts/first-paint.js';
import { OURS, PEERS } from '../clients/index.js';
import type { ColdStart } from '../fresh/cold.js';
import { options } from '../harness/options.js';
import { BINARY, inFreshProcess } from '../harness/processes.js';
import { figure, kilobytes, printTable, target } from '../harness/report.js';
import { sample } from '../harness/timing.js';

const BINARY_TARGET = 530_000;

/** Of a peer, only what a chat needs. */
const ENTRIES: [name: string, exports: string, limit?: number][] = [
  ['agui-wasm', '*'],
  ['agui-wasm/react', '{ useAgent }', BUDGET.useAgent],
  ['agui-wasm/react', '*', BUDGET.react],
  ['agui-wasm/vue', '*'],
  ['agui-wasm/vue2', '*'],
  ['@ag-ui/client', '{ HttpAgent }'],
  ['@tanstack/ai-client', '{ ChatClient, fetchServerSentEvents }'],
  ['@tanstack/ai-react', '{ useChat, fetchServerSentEvents }'],
  ['ai', '{ AbstractChat, DefaultChatTransport }'],
];

function sizeCells(bytes: Uint8Array, limit?: number): string[] {
  const compressed = brotliCompressSync(bytes).length;
  const verdict = limit ? target(`at most ${kilobytes(limit)}`, compressed <= limit) : '';
  return [kilobytes(bytes.length), kilobytes(gzipSync(bytes, { level: 9 }).length), kilobytes(compressed), verdict];
}

function downloads(): void {
  printTable(
    'Download size',
    'KB, with gzip at level 9 and brotli at 11. The targets are for brotli. JavaScript is bundled and minified by esbuild, without the framework. ' +
      'It is needed before first paint; the binary and the driver, which come together, are not.',
    ['File', 'Exports', 'Raw', 'Gzip', 'Brotli', 'Target'],
    [
      ['agui.wasm', '', ...sizeCells(readFileSync(BINARY), BINARY_TARGET)],
      ['The driver', '', ...sizeCells(driverCode())],
      ...ENTRIES.map(([name, exports, limit]) => [
        name,
        `\`${exports}\``,
        ...sizeCells(firstPaintCode(`export ${exports} from '${name}';`), limit),
      ]),
    ],
  );
}

async function coldTurns(): Promise<void> {
  const rows: string[][] = [];
  for (const name of [OURS, ...PEERS]) {
    const { load, start, turn, total } = await sample(5, () => inFreshProcess<ColdStart>('cold', name, options.seed));
    rows.push([name, ...[load, start, turn, total].map(figure)]);
  }
  printTable(
    'The first, cold turn',
    'Median milliseconds for `short-turn` in a fresh Node process. Importing reads each package as published, ' +
      'unbundled. Our start reads, compiles and starts the binary.',
    ['Client', 'Import', 'Start', 'First turn', 'Total'],
    rows,
  );
}

export async function run(): Promise<void> {
  downloads();
  await coldTurns();
}
