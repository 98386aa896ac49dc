import type { Agent, MessageInput } from 'agui-wasm';
import { ENDPOINT, toChunks } from '../workloads/network.js';
import { callEvents, run } from '../workloads/pieces.js';
import type { WireEvent } from '../workloads/workload.js';
import { acting, agentFor, response, type Shape, say, times } from './kit.js';

const answering = (n: number): Uint8Array[] => response([say(`a${n}`, `Answer ${n}`)]);
const messages = (agent: Agent): number => agent.getState().messages.length;
const branches = (agent: Agent): number | undefined => agent.getState().messages[1].branch?.count;
const history = (length: number, from = 0): MessageInput[] =>
  times(length, (i) => ({ id: `h${from + i}`, role: i % 2 ? 'assistant' : 'user', content: `Message ${from + i}` }));

async function repeat(count: number, act: (index: number) => unknown): Promise<void> {
  for (let index = 0; index < count; index++) await act(index);
}

async function branched(count: number): Promise<Agent> {
  const agent = await agentFor(answering);
  await repeat(count, (i) => (i ? agent.regenerate() : agent.send({ input: 'Go' })));
  return agent;
}

const pastRun = (i: number): WireEvent[] => {
  const ids = { threadId: 't', runId: `r${i}` };
  const input = { ...ids, messages: [{ id: `u${i}`, role: 'user', content: 'Go' }] };
  return [{ type: 'RUN_STARTED', ...ids, input }, say(`a${i}`, 'Answer'), { type: 'RUN_FINISHED', ...ids }];
};

const PAGE = 10;

export const THREAD_SHAPES: Record<string, Shape> = {
  'branches of one answer': acting(
    50,
    () => branched(1),
    (agent, n) => repeat(n - 1, () => agent.regenerate()),
    branches,
  ),
  'saving and opening those branches': acting(
    100,
    branched,
    (agent) => agent.importThread(agent.exportThread()),
    branches,
  ),
  'turns that send only what is new': acting(
    100,
    () => agentFor(answering, { endpoint: { sends: 'new' } }),
    (agent, n) => repeat(n, () => agent.send({ input: 'Go' })),
    (agent) => messages(agent) / 2,
  ),
  'input that is queued': acting(
    100,
    () => agentFor(() => response([])),
    (agent, n) => Promise.all(times(n, () => agent.send({ input: 'Go' }))),
    messages,
  ),
  'approvals given one by one': acting(
    100,
    async (n) => {
      const asking = response(times(n, (i) => callEvents(`c${i}`, {})).flat());
      const tools = [{ name: 'draw_table', type: 'frontend', needsApproval: true, handler: () => 'ok' } as const];
      const agent = await agentFor((request) => (request ? response([]) : asking), {
        plugin: { autoContinue: true, tools },
      });
      await agent.send({ input: 'Go' });
      return agent;
    },
    (agent, n) => repeat(n, (i) => agent.respondToTool(`c${i}`, { approved: true })),
    (agent) => messages(agent) - 2,
  ),
  'interrupts answered at once': acting(
    300,
    async (n) => {
      const interrupts = times(n, (i) => ({ id: `i${i}`, reason: 'confirmation' }));
      const [started, finished] = run([]);
      const asking = toChunks({ events: [started, { ...finished, outcome: { type: 'interrupt', interrupts } }] });
      const agent = await agentFor((request) => (request ? answering(request) : asking));
      await agent.send({ input: 'Go' });
      return agent;
    },
    (agent, n) => agent.send({ resume: times(n, (i) => ({ interruptId: `i${i}`, status: 'resolved' })) }),
    (agent) =>
      agent
        .getState()
        .messages.flatMap(({ interrupts = [] }) => interrupts)
        .filter(({ answer }) => answer).length,
  ),
  'runs that connect replays': acting(
    100,
    (n) => {
      const chunks = toChunks({ events: times(n, pastRun).flat(), chunkBytes: 16384 });
      return agentFor(() => chunks, { endpoint: { connect: () => ({ url: ENDPOINT }) } });
    },
    (agent) => agent.connect(),
    (agent) => messages(agent) / 2,
  ),
  'pages between the thread and the newest': acting(
    20,
    (n) => {
      const page = (i: number): Uint8Array[] => [
        Buffer.from(
          JSON.stringify({ messages: history(PAGE, (n - 1 - i) * PAGE), before: i < n - 1 ? `p${i}` : undefined }),
        ),
      ];
      const pages = times(n, page);
      const endpoint = { history: { route: () => ({ url: ENDPOINT }) } };
      return agentFor((i) => pages[i], { endpoint, initialMessages: history(2) });
    },
    (agent) => agent.connect(),
    (agent) => messages(agent) / PAGE,
  ),
  'messages that updateMessage marks': acting(
    300,
    (n) => agentFor(answering, { initialMessages: history(n) }),
    (agent, n) => times(n, (i) => agent.updateMessage(`h${i}`, { extraInfo: { read: true } })),
    (agent) => agent.getState().messages.filter(({ extraInfo }) => extraInfo.read).length,
  ),
};
