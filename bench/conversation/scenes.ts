// What people do in a conversation, timed until an interface shows it. It runs in a browser and in jsc.
import type { Agent, AgentOptions, Endpoint, ThreadStorage, Threads, ThreadsOptions } from 'agui-wasm';
import { openAI } from 'agui-wasm/servers';
import { INPUT, messages, prose, run, textEvents, tokens } from '../workloads/pieces.js';
import { type Random, seeded, type WireEvent } from '../workloads/workload.js';

/** An interface, with the entry that goes with it. */
export interface Stage {
  createAgent(options: AgentOptions): Agent;
  createThreads(options: ThreadsOptions): Threads;
  storage(name: string): ThreadStorage;
  now(): number;
  /** Shows that agent, in place of any other. */
  show(agent: Agent): void;
  /** Resolves once the last message that shows has that text. */
  shows(text: string): Promise<void>;
}

export interface Job {
  name: keyof typeof SCENES;
  size: number;
  seed: number;
  runs: number;
}

/** Sets itself up, and returns what is timed. That gives the agent, once the stage shows the right result. */
type Scene = (stage: Stage, size: number, random: Random) => Promise<() => Promise<Agent>>;

const framed = (event: object): string => `data: ${JSON.stringify(event)}\n\n`;

/** An endpoint with no network, which answers request n with the chunks of responses[n]. */
function playing(...responses: string[][]): Endpoint {
  const transport: Endpoint['transport'] = (_request, sink) => {
    void Promise.resolve(responses.shift() ?? []).then((chunks) => {
      for (const chunk of chunks) sink.chunk(chunk);
      sink.end();
    });
    return () => {};
  };
  return { url: 'agent', transport };
}

async function shown(stage: Stage, agent: Agent): Promise<Agent> {
  stage.show(agent);
  await agent.ready;
  return agent;
}

const switching =
  (placeOf: (size: number) => number): Scene =>
  async (stage, size, random) => {
    const initialMessages = messages(random, size);
    const chatEndpoint = playing(run(textEvents(['Another'])).map(framed));
    const agent = await shown(stage, stage.createAgent({ api: { chatEndpoint }, initialMessages }));
    await agent.regenerate(initialMessages[placeOf(size)].id);
    await stage.shows('Another');
    const { id } = agent.getState().messages[placeOf(size)];
    return async () => {
      agent.switchBranch(id, 0);
      await stage.shows(initialMessages[size - 1].content);
      return agent;
    };
  };

let stored = 0;

const opening: Scene = async (stage, size, random) => {
  const history = messages(random, size);
  const name = `scene-${stored++}`;
  const threadsOf = () => stage.createThreads({ api: { chatEndpoint: playing() }, storage: stage.storage(name) });
  const earlier = threadsOf();
  const writer = earlier.open('thread');
  await writer.ready;
  writer.setMessages(history);
  await earlier.flush();
  earlier.dispose();
  const threads = threadsOf();
  await threads.ready;
  return async () => {
    const agent = await shown(stage, threads.open('thread'));
    await stage.shows(history[size - 1].content);
    return agent;
  };
};

const connecting: Scene = async (stage, size, random) => {
  let last = '';
  const pastRun = (_: unknown, i: number): WireEvent[] => {
    const ids = { threadId: 't', runId: `r${i}` };
    const input = { ...ids, messages: [{ id: `u${i}`, role: 'user', content: prose(random, 20) }] };
    const deltas = tokens(random, 50);
    last = deltas.join('');
    return [{ type: 'RUN_STARTED', ...ids, input }, ...textEvents(deltas, `a${i}`), { type: 'RUN_FINISHED', ...ids }];
  };
  const chunks = Array.from({ length: size }, pastRun).map((events) => events.map(framed).join(''));
  const chatEndpoint = { ...playing(chunks), connect: () => ({ url: 'connect' }) };
  const agent = await shown(stage, stage.createAgent({ api: { chatEndpoint }, threadId: 't' }));
  return async () => {
    await agent.connect();
    await stage.shows(last);
    return agent;
  };
};

const decoding: Scene = async (stage, size, random) => {
  const deltas = tokens(random, size);
  const choices = [...deltas.map((content) => ({ delta: { content } })), { delta: {}, finish_reason: 'stop' }];
  const chunks = choices.map((choice) => framed({ id: 'a', model: 'm', choices: [{ index: 0, ...choice }] }));
  const chatEndpoint = openAI({ ...playing([...chunks, 'data: [DONE]\n\n']), model: 'm' });
  const agent = await shown(stage, stage.createAgent({ api: { chatEndpoint } }));
  return async () => {
    await agent.send({ input: INPUT });
    await stage.shows(deltas.join(''));
    return agent;
  };
};

/** Each with its larger size, and what that counts. */
export const SCENES = {
  'Switching the last answer': { scene: switching((size) => size - 1), size: 1000, unit: 'messages' },
  'Switching the first answer': { scene: switching(() => 1), size: 1000, unit: 'messages' },
  'Opening a stored thread': { scene: opening, size: 1000, unit: 'messages' },
  '`connect`': { scene: connecting, size: 200, unit: 'runs' },
  "`decode`, with `openAI`'s": { scene: decoding, size: 4000, unit: 'tokens' },
};

/** The milliseconds of each run. */
export async function play(stage: Stage, { name, size, seed, runs }: Job): Promise<number[]> {
  const times: number[] = [];
  while (times.length < runs) {
    const timed = await SCENES[name].scene(stage, size, seeded(seed + times.length));
    const start = stage.now();
    const agent = await timed();
    times.push(stage.now() - start);
    const { error } = agent.getState();
    if (error) throw new Error(error.message);
    agent.dispose();
  }
  return times;
}
