// One workload for each further feature. Scale 1 is the small size, and 10 the large.
import { langgraph } from './langgraph.js';
import { ANSWER_ID, answer, callEvents, INPUT, messages, prose, rows, run, textEvents, tokens } from './pieces.js';
import type { Generator } from './workload.js';

const reasoning: Generator = (random, scale) => {
  const thoughts = tokens(random, 300 * scale);
  const deltas = tokens(random, 30 * scale);
  const messageId = 'thought';
  return {
    history: [],
    events: run([
      { type: 'REASONING_START', messageId },
      { type: 'REASONING_MESSAGE_START', messageId, role: 'reasoning' },
      ...thoughts.map((delta) => ({ type: 'REASONING_MESSAGE_CONTENT', messageId, delta })),
      { type: 'REASONING_MESSAGE_END', messageId },
      { type: 'REASONING_END', messageId },
      ...textEvents(deltas),
    ]),
    expect: { reasoning: thoughts.join(''), text: deltas.join('') },
  };
};

const manyCalls: Generator = (random, scale) => {
  const calls = rows(random, 10 * scale).map((args) => ({ args, result: { rows: rows(random, 3) } }));
  const events = calls.flatMap(({ args, result }, i) => [
    ...callEvents(`call_${i}`, args),
    { type: 'TOOL_CALL_RESULT', messageId: `result_${i}`, toolCallId: `call_${i}`, content: JSON.stringify(result) },
  ]);
  return { history: [], events: run(events), expect: { calls } };
};

const messagesSnapshot: Generator = (random, scale) => {
  const history = messages(random, 100 * scale);
  const deltas = tokens(random, 20);
  // The server has reworded one message, so ignoring the snapshot gives a wrong result.
  const restated = [
    ...history.with(1, { ...history[1], content: prose(random, 50) }),
    { id: 'u', role: 'user', content: INPUT },
    { id: ANSWER_ID, role: 'assistant', content: deltas.join('') },
  ];
  return {
    history,
    events: run([...textEvents(deltas), { type: 'MESSAGES_SNAPSHOT', messages: restated }]),
    aguiOnly: true,
    expect: { thread: restated.map(({ content }) => content) },
  };
};

const attachment: Generator = (random, scale) => {
  const file = Buffer.alloc(500_000 * scale);
  for (let i = 0; i < file.length; i++) file[i] = random() * 256;
  return { ...answer(random, { deltas: 60 }), attachment: file.toString('base64') };
};

const laterTurn: Generator = (random, scale) => ({
  ...answer(random, { deltas: 60, history: 2 }),
  earlierFile: attachment(random, scale).attachment,
});

const chunkForm: Generator = (random, scale) => {
  const deltas = tokens(random, 400 * scale);
  const events = deltas.map((delta) => ({
    type: 'TEXT_MESSAGE_CHUNK',
    messageId: ANSWER_ID,
    role: 'assistant',
    delta,
  }));
  return { history: [], events: run(events), aguiOnly: true, expect: { text: deltas.join('') } };
};

/** A flat object as Python's `json.dumps` writes it, with the timestamp first. */
function dumps(event: object): string {
  const members = Object.entries({ timestamp: undefined, ...event })
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `"${key}": ${JSON.stringify(value)}`);
  const escaped = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return `{${members.join(', ')}}`.replace(/[\u0080-\uffff]/g, escaped);
}

const pythonJson: Generator = (random, scale) => ({ ...answer(random, { deltas: 400 * scale }), stringify: dumps });

const subagents: Generator = (random, scale) => {
  const lanes = ['research', 'review'].map((subagentRunId) => {
    const deltas = tokens(random, 200 * scale);
    const events = [
      { type: 'SUBAGENT_STARTED', name: subagentRunId },
      ...textEvents(deltas, `${subagentRunId}-answer`),
      { type: 'SUBAGENT_FINISHED' },
    ];
    return { subagentRunId, text: deltas.join(''), events: events.map((event) => ({ ...event, subagentRunId })) };
  });
  return {
    history: [],
    events: run(lanes[0].events.flatMap((event, i) => [event, lanes[1].events[i]])),
    aguiOnly: true,
    expect: { subagents: Object.fromEntries(lanes.map(({ subagentRunId, text }) => [subagentRunId, text])) },
  };
};

const listener: Generator = (random, scale) => {
  const work = answer(random, { deltas: 400 * scale });
  return { ...work, aguiOnly: true, expect: { ...work.expect, heard: work.expect.text } };
};

export const FEATURES = {
  reasoning,
  'many-calls': manyCalls,
  'messages-snapshot': messagesSnapshot,
  langgraph,
  attachment,
  'after-attachment': laterTurn,
  'chunk-form': chunkForm,
  'python-json': pythonJson,
  subagents,
  listener,
};
