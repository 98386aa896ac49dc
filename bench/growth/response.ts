import type { Agent, Part } from 'agui-wasm';
import { callEvents, textEvents } from '../workloads/pieces.js';
import type { WireEvent } from '../workloads/workload.js';
import { type Setting, type Shape, say, times, turn, wide } from './kit.js';

const parts = (agent: Agent): Part[] => agent.getState().messages.flatMap((message) => message.parts);
const partsBesidesInput = (agent: Agent): number => parts(agent).length - 1;
const calls = (n: number, args: object = {}): WireEvent[] => times(n, (i) => callEvents(`c${i}`, args)).flat();
const result = (i: number): WireEvent => ({
  type: 'TOOL_CALL_RESULT',
  messageId: `r${i}`,
  toolCallId: `c${i}`,
  content: 'ok',
});
const frontend = (needsApproval: boolean): Setting => ({
  plugin: { autoContinue: true, tools: [{ name: 'draw_table', type: 'frontend', needsApproval, handler: () => 'ok' }] },
});
const answered = (agent: Agent): number => parts(agent).filter((part) => Object(part).result === 'ok').length;

export const RESPONSE_SHAPES: Record<string, Shape> = {
  'streamed arguments with many keys': turn(
    200,
    (n) => callEvents('c', wide(n)),
    (agent) => Object.keys(Object(parts(agent)[1]).args).length,
  ),
  'calls that wait for approval': turn(
    100,
    (n) => calls(n, { body: 'x'.repeat(100) }),
    (agent) => agent.getState().pendingToolCalls.length,
    frontend(true),
  ),
  'calls that the app runs': turn(100, calls, answered, frontend(false)),
  'results in reverse order': turn(200, (n) => [...calls(n), ...times(n, (i) => result(n - 1 - i))], answered),
  'messages in one response': turn(300, (n) => times(n, (i) => textEvents(['Hi'], `m${i}`)).flat(), partsBesidesInput),
  'a snapshot of a response with many calls': turn(
    200,
    (n) => {
      const toolCalls = times(n, (i) => ({
        id: `c${i}`,
        type: 'function',
        function: { name: 'draw_table', arguments: '{}' },
      }));
      const messages = [{ id: 'm1', role: 'assistant', toolCalls }];
      return [...calls(n + 1), { type: 'MESSAGES_SNAPSHOT', messages }];
    },
    partsBesidesInput,
  ),
  'two texts that take turns after many others': turn(
    200,
    (n) => {
      const [a, b] = ['a', 'b'].map((id) => textEvents(Array(n).fill('Hi'), id));
      return [...times(n - 2, (i) => say(`m${i}`, 'Hi')), ...a.flatMap((event, i) => [event, b[i]])];
    },
    partsBesidesInput,
  ),
  steps: turn(
    500,
    (n) => times(n, (i) => ['STEP_STARTED', 'STEP_FINISHED'].map((type) => ({ type, stepName: `s${i}` }))).flat(),
    (agent) => agent.getState().steps.length,
  ),
  subagents: turn(
    300,
    (n) =>
      times(n, (i) =>
        [{ type: 'SUBAGENT_STARTED', name: 'worker' }, say(`m${i}`, 'Hi'), { type: 'SUBAGENT_FINISHED' }].map(
          (event) => ({ ...event, subagentRunId: `s${i}` }),
        ),
      ).flat(),
    (agent) => agent.getState().subagents.length,
  ),
  citations: turn(500, (n) => times(n, (value) => ({ type: 'CUSTOM', name: 'source', value })), partsBesidesInput, {
    plugin: { keepCustom: ['source'] },
  }),
  'tokens that each bring new metadata': turn(
    300,
    (n) => times(n, (i) => ({ ...say('m', 'x'), metadata: { [`key${i}`]: i } })),
    (agent) => Object.keys(agent.getState().messages[1].metadata ?? {}).length,
  ),
  interrupts: turn(
    200,
    (n) => {
      const interrupts = times(n, (i) => ({ id: `i${i}`, reason: 'confirmation', toolCallId: `c${i}` }));
      return [
        ...calls(n),
        { type: 'RUN_FINISHED', threadId: 't', runId: 'r', outcome: { type: 'interrupt', interrupts } },
      ];
    },
    (agent) => agent.getState().interrupts.length,
  ),
};
