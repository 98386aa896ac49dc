// Runs in the jsc shell, with the globals of e2e/miniprogram/support/jsc-host.js. It prints a JscReport.
import type * as Sdk from 'agui-wasm/miniprogram';
import { INPUT } from '../workloads/pieces.js';
import type { PlainMessage } from '../workloads/workload.js';

/** The file job.json. The file `body` holds the chunks, end to end. */
export interface JscJob {
  history: PlainMessage[];
  chunkSizes: number[];
  turns: number;
}

export interface JscReport {
  loadMs: number;
  turns: { sendMs: number; streamMs: number; state: Sdk.AgentChatState }[];
}

type ChunkListener = (chunk: { data: ArrayBuffer }) => void;

declare const wx: { request(options: { success(response: object): void }): object };
declare function require(name: string): typeof Sdk;
declare function mount(behavior: unknown): { agent: Sdk.BehaviorAgent };
declare function readFile(name: string): string;
declare function readFile(name: string, mode: 'binary'): Uint8Array<ArrayBuffer>;
declare function preciseTime(): number;
declare function quit(): void;

const now = (): number => preciseTime() * 1000;

const job: JscJob = JSON.parse(readFile('job.json'));
const body = readFile('body', 'binary');
let offset = 0;
const chunks = job.chunkSizes.map((size) => {
  offset += size;
  return body.slice(offset - size, offset).buffer;
});

async function open(initialMessages: PlainMessage[]): Promise<Sdk.BehaviorAgent> {
  const { agent } = mount(
    require('agui-wasm/miniprogram').AgentBehavior({ api: { chatEndpoint: 'agent' }, initialMessages }),
  );
  await agent.ready;
  return agent;
}

// `send` also waits for late chunks and for the pace of setData, so only the work inside it is timed.
async function turn(): Promise<JscReport['turns'][number]> {
  const agent = await open(job.history);
  let sendMs = 0;
  let streamMs = 0;
  wx.request = ({ success }) => {
    sendMs = now() - sent;
    const deliver = (listener: ChunkListener): void => {
      const start = now();
      for (const data of chunks) {
        listener({ data });
        agent.getState();
      }
      streamMs = now() - start;
      success({ statusCode: 200, header: { 'Content-Type': 'text/event-stream' }, data: '' });
    };
    return {
      abort() {},
      onHeadersReceived() {},
      onChunkReceived: (listener: ChunkListener) => setTimeout(() => deliver(listener)),
    };
  };
  const sent = now();
  await agent.send({ input: INPUT });
  return { sendMs, streamMs, state: agent.getState() };
}

async function main(): Promise<void> {
  const start = now();
  await open([]);
  const report: JscReport = { loadMs: now() - start, turns: [] };
  while (report.turns.length < job.turns) report.turns.push(await turn());
  console.log(JSON.stringify(report));
}

main()
  .catch((cause) => console.error(`${cause}\n${cause.stack}`))
  .then(quit);
