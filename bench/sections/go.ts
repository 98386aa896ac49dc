import { execFileSync } from 'node:child_process';
import type { AgentChatState } from 'agui-wasm';
import { historyOf } from '../clients/client.js';
import { attachmentsOf, outcomeOf } from '../clients/snapshot.js';
import { check } from '../harness/check.js';
import { chosen, options } from '../harness/options.js';
import { BINARY, output } from '../harness/processes.js';
import { figure, printTable } from '../harness/report.js';
import { median } from '../harness/timing.js';
import { FEATURES } from '../workloads/features.js';
import { LARGE, namesOf, WORKLOADS, workload } from '../workloads/index.js';
import { toChunks } from '../workloads/network.js';
import { INPUT } from '../workloads/pieces.js';
import type { Workload } from '../workloads/workload.js';

const ENGINES = ['native', 'wazero'];

/** A line that go/main.go prints. */
interface Turn {
  name: string;
  engine: string;
  ms: number;
  state: AgentChatState;
  request: string;
}

const jobOf = (name: string, work: Workload): string =>
  JSON.stringify({
    name,
    history: historyOf(work),
    send: { do: 'send', input: INPUT, attachments: attachmentsOf(work) },
    chunks: toChunks(work).map((chunk) => Buffer.from(chunk).toString('base64')),
  });

/** Results are checked only once the program has ended, so that nothing competes with it. */
function play(works: Map<string, Workload>): Pick<Turn, 'name' | 'engine' | 'ms'>[] {
  const printed = execFileSync('go', ['run', './go', '-wasm', BINARY, ...(options.quick ? ['-max', '1'] : [])], {
    input: Array.from(works, ([name, work]) => jobOf(name, work)).join('\n'),
    stdio: ['pipe', 'pipe', 'inherit'],
    maxBuffer: 2 ** 31,
  });
  const turns = [];
  // A line at a time, as the whole is longer than a string may be.
  for (let from = 0, end = 0; from < printed.length; from = end + 1) {
    end = printed.indexOf('\n', from);
    const { name, engine, ms, state, request }: Turn = JSON.parse(printed.toString('utf8', from, end));
    check(`${engine}, ${name}`, outcomeOf(state, request), works.get(name) as Workload);
    turns.push({ name, engine, ms });
  }
  return turns;
}

export async function run(): Promise<void> {
  // A listener is the host's work, and only the engine is timed.
  const names = chosen(namesOf(WORKLOADS)).filter((name) => name !== 'listener');
  if (!names.length) return;
  const works = new Map(names.map((name) => [name, workload(name, options.seed, name in FEATURES ? LARGE : 1)]));
  const turns = play(works);
  const rows = Array.from(works, ([name, { events }]) => {
    const times = ENGINES.map((engine) => {
      const all = turns.filter((turn) => turn.name === name && turn.engine === engine).map(({ ms }) => ms);
      // The first turn warms up.
      return median(options.quick ? all : all.slice(1));
    });
    const label = name in FEATURES ? `${name}, large` : name;
    return [label, ...[events.length, ...times, ...times.map((ms) => (ms * 1000) / events.length)].map(figure)];
  });
  printTable(
    'In Go',
    `With ${output('go', 'env', 'GOVERSION')} and ${output('go', 'list', '-m', 'github.com/tetratelabs/wazero')}. ` +
      'Medians for one turn on the same bytes as in Node. Only the calls to the engine and a copy of each reply are ' +
      'timed; the replies are applied and checked afterwards.',
    ['Workload', 'Events', ...['ms', 'µs an event'].flatMap((unit) => ENGINES.map((name) => `${name}, ${unit}`))],
    rows,
  );
}
