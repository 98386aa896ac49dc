// Responses that are one large event, as from a server that does not stream. Scale 1 is the small size, and 10 the large.
import { callEvents, INPUT, messages, prose, rows, run, textEvents } from './pieces.js';
import type { Generator } from './workload.js';

const text: Generator = (random, scale) => {
  const whole = prose(random, 1000 * scale);
  return { history: [], events: run(textEvents([whole])), expect: { text: whole } };
};

const args: Generator = (random, scale) => {
  const whole = { rows: rows(random, 100 * scale) };
  const [start, piece, end] = callEvents('call', {});
  return {
    history: [],
    events: run([start, { ...piece, delta: JSON.stringify(whole) }, end]),
    expect: { args: whole },
  };
};

const result: Generator = (random, scale) => {
  const call = { args: { page: 1 }, result: { rows: rows(random, 100 * scale) } };
  const content = JSON.stringify(call.result);
  const answer = { type: 'TOOL_CALL_RESULT', messageId: 'result', toolCallId: 'call', content };
  return { history: [], events: run([...callEvents('call', call.args), answer]), expect: { calls: [call] } };
};

const state: Generator = (random, scale) => {
  const snapshot = { rows: rows(random, 100 * scale) };
  const events = run([{ type: 'STATE_SNAPSHOT', snapshot }, ...textEvents(['Done'])]);
  return { history: [], events, aguiOnly: true, incidentalState: snapshot, expect: { text: 'Done' } };
};

const newHistory: Generator = (random, scale) => {
  const stated = [...messages(random, 100 * scale), { id: 'u', role: 'user', content: INPUT }];
  const events = run([{ type: 'MESSAGES_SNAPSHOT', messages: stated }, ...textEvents(['Done'])]);
  return { history: [], events, aguiOnly: true, expect: { text: 'Done' } };
};

export const WHOLE = {
  'whole-text': text,
  'whole-args': args,
  'whole-result': result,
  'whole-state': state,
  'new-history': newHistory,
};
