// Responses that never end, or nest without end, each with the error that it has to give.

const sse = (events: object[]): string => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('');
const text = (messageId: string, delta: string): object[] => [{ type: 'TEXT_MESSAGE_CHUNK', messageId, delta }];
const call = (toolCallId: string, toolCallName: string, delta = '{}'): object[] => [
  { type: 'TOOL_CALL_START', toolCallId, toolCallName },
  { type: 'TOOL_CALL_ARGS', toolCallId, delta },
  { type: 'TOOL_CALL_END', toolCallId },
];
const result = (toolCallId: string, content: string): object => ({ type: 'TOOL_CALL_RESULT', toolCallId, content });

export const nested = (depth: number): string => '['.repeat(depth) + ']'.repeat(depth);
const filler = 'x'.repeat(2 ** 16);
const state = (snapshot: object): string => sse([{ type: 'STATE_SNAPSHOT', snapshot }]);

/** `head`, and then `piece(n)` for as long as the agent listens. */
function* endless(head: string, piece: (n: number) => string): Iterable<string> {
  yield head;
  for (let n = 0; ; n++) yield piece(n);
}

const patch = (...delta: object[]): string => sse([{ type: 'STATE_DELTA', delta }]);
const doubling = (n: number): object => ({ op: 'copy', from: '', path: `/${n}` });
const textDelta = sse([{ type: 'TEXT_MESSAGE_CHUNK', messageId: 'long', delta: filler }]);
const argsDelta = sse([{ type: 'TOOL_CALL_ARGS', toolCallId: 'c', delta: filler }]);
const activity = { messageId: 'a', activityType: 'plan' };

const thousand = (n: number, make: (id: string) => object): string =>
  sse(Array.from({ length: 1000 }, (_, i) => make(`${n}-${i}`)).flat());

export const ENDLESS: [name: string, pieces: () => Iterable<string>, error: RegExp][] = [
  ['a line that never ends', () => endless('data: "', () => filler), /16 MiB|event/],
  ['an event of endless lines', () => endless('', () => `data: ${filler}\n`), /16 MiB|event/],
  ['an event nested 100,000 deep', () => [`data: {"type":"CUSTOM","name":"n","value":${nested(1e5)}}\n\n`], /512/],
  ['arguments nested 100,000 deep', () => [sse(call('c', 'f', nested(1e5)))], /512/],
  [
    'state that each patch nests deeper',
    () =>
      endless(state({ a: {} }), () =>
        patch(
          { op: 'add', path: '/b', value: {} },
          { op: 'move', from: '/a', path: '/b/a' },
          { op: 'move', from: '/b', path: '/a' },
        ),
      ),
    /512/,
  ],
  ['text in the state that each patch doubles', () => endless(state({ filler }), (n) => patch(doubling(n))), /2 MiB/],
  ['an empty state that each patch doubles', () => endless('', (n) => patch(doubling(n))), /2 MiB/],
  [
    'state that one patch doubles 100 times',
    () => [patch(...Array.from({ length: 100 }, (_, n) => doubling(n)))],
    /2 MiB/,
  ],
  [
    'activity that each patch doubles',
    () =>
      endless(sse([{ type: 'ACTIVITY_SNAPSHOT', ...activity, content: { filler } }]), (n) =>
        sse([{ type: 'ACTIVITY_DELTA', ...activity, patch: [doubling(n)] }]),
      ),
    /2 MiB/,
  ],
  ['text that never ends', () => endless('', () => textDelta), /16 MiB/],
  ['arguments that never end', () => endless(sse(call('c', 'f', '{"a":"').slice(0, 2)), () => argsDelta), /16 MiB/],
  ['messages that never end', () => endless('', (n) => sse(text(`m${n}`, filler))), /128 MiB/],
  ['short messages that never end', () => endless('', (n) => thousand(n, (id) => text(id, 'Hi'))), /20,000/],
  ['calls that never end', () => endless('', (n) => thousand(n, (id) => call(id, 'f'))), /20,000/],
  [
    'steps that never end',
    () => endless('', (n) => thousand(n, (stepName) => ({ type: 'STEP_STARTED', stepName }))),
    /20,000/,
  ],
  [
    'large results that never end',
    () => endless('', (n) => sse([...call(`c${n}`, 'f'), result(`c${n}`, filler.repeat(16))])),
    /128 MiB/,
  ],
  [
    'state that never stops growing',
    () => endless('', (n) => patch({ op: 'add', path: `/${n}`, value: filler })),
    /64 MiB/,
  ],
];
