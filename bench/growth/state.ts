import type { Agent } from 'agui-wasm';
import type { WireEvent } from '../workloads/workload.js';
import { acting, agentFor, type Shape, times, turn, wide } from './kit.js';

const snapshot = (state: object): WireEvent => ({ type: 'STATE_SNAPSHOT', snapshot: state });
const delta = (...operations: object[]): WireEvent => ({ type: 'STATE_DELTA', delta: operations });
const list = (length: number): WireEvent => snapshot({ list: times(length, (i) => i) });
const remove = (path: string): object => ({ op: 'remove', path });
const put = (op: string, path: string, value: unknown): object => ({ op, path, value });

const items = (agent: Agent): number => agent.getAgentState().list.length;
const keys = (agent: Agent): number => Object.keys(agent.getAgentState().map).length;
/** Visits each number below `size` once, in no order. */
const scattered = (i: number, size: number): number => (i * 7919) % size;

export const STATE_SHAPES: Record<string, Shape> = {
  'removals from the front of a list': turn(
    1000,
    (n) => [list(2 * n), delta(...times(n, () => remove('/list/0')))],
    items,
  ),
  'removals from the middle of a list': turn(
    1000,
    (n) => [list(2 * n), delta(...times(n, () => remove(`/list/${n >> 1}`)))],
    items,
  ),
  'items put first, one in each delta': turn(
    1000,
    (n) => [list(0), ...times(n, (i) => delta(put('add', '/list/0', i)))],
    items,
  ),
  'a list that gains at the front and loses at the end': turn(
    1000,
    (n) => [list(n), delta(...times(n, (i) => [put('add', '/list/0', i), remove(`/list/${n}`)]).flat())],
    items,
  ),
  'keys removed in one delta': turn(
    1000,
    (n) => [snapshot({ map: wide(2 * n) }), delta(...times(n, (i) => remove(`/map/key${scattered(i, n)}`)))],
    keys,
  ),
  'keys added, one in each delta': turn(
    1000,
    (n) => [snapshot({ map: {} }), ...times(n, (i) => delta(put('add', `/map/key${i}`, i)))],
    keys,
  ),
  'paths that alternate in one delta': turn(
    200,
    (n) => [
      snapshot({ map: wide(n), count: 0 }),
      delta(...times(n, (i) => [put('replace', `/map/key${i}`, 0), put('replace', '/count', i + 1)]).flat()),
    ],
    (agent) => agent.getAgentState().count,
  ),
  'deltas beside an integer that JavaScript rounds': turn(
    300,
    (n) => [snapshot({ id: 2 ** 60, list: [] }), ...times(n, (i) => delta(put('add', '/list/-', { i })))],
    items,
  ),
  'rows with such integers, put first one by one': turn(
    300,
    (n) => [list(0), ...times(n, (i) => delta(put('add', '/list/0', { id: 2 ** 60 + i * 1024 })))],
    items,
  ),
  'many snapshots of the state': turn(
    500,
    (n) => times(n, (i) => snapshot({ map: wide(10), count: i + 1 })),
    (agent) => agent.getAgentState().count,
  ),
  'deltas to an activity': turn(
    500,
    (n) => [
      { type: 'ACTIVITY_SNAPSHOT', messageId: 'a', activityType: 'plan', content: {} },
      ...times(n, (i) => ({
        type: 'ACTIVITY_DELTA',
        messageId: 'a',
        activityType: 'plan',
        patch: [put('add', `/key${i}`, i)],
      })),
    ],
    (agent) => Object.keys(Object(agent.getState().messages[1].parts[0]).content).length,
  ),
  "the app's writes to one object": acting(
    500,
    () => agentFor(() => []),
    (agent, n) => times(n, (i) => agent.setAgentState(['map', `key${i}`], i)),
    keys,
  ),
};
