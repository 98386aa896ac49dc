// Vue renders each change, and in a mini-program each render is a `setData`.
import type { Message, Part } from '../../types/messages.js';
import { pace } from '../../views/pace.js';
import { differOnlyInParts } from '../../views/row.js';
import type { Pacer } from '../../vue/use-handle.js';

const pairwise = <Item>(before: Item[], after: Item[], test: (a: Item, b: Item) => boolean): boolean =>
  before.length === after.length && before.every((item, i) => item === after[i] || test(item, after[i]));

const isStreaming = (part: Part): boolean => 'status' in part && part.status.endsWith('streaming');

const partsGrew = (before: Part[], after: Part[]): boolean =>
  pairwise(before, after, (a, b) => a.id === b.id && isStreaming(a) && isStreaming(b));

const messagesGrew = (before: Message[], after: Message[]): boolean =>
  pairwise(before, after, (a, b) => differOnlyInParts(a, b) && partsGrew(a.parts, b.parts));

/** Whether two states differ only inside parts that are streaming in both. */
function onlyGrew(before: object, after: object): boolean {
  return Object.entries(after).every(([field, value]) => {
    const old = before[field as never];
    if (old === value) return true;
    return field === 'messages' ? messagesGrew(old, value) : field === 'parts' && partsGrew(old, value);
  });
}

/** The handle, with tokens held back to the pace of the views. Any other change shows at once, and brings them along. */
export const paceTokens: Pacer = (handle) => {
  let shown = handle.getState();
  let isBehind = false;
  const listeners = new Set<(state: typeof shown) => void>();
  const show = (): void => {
    isBehind = false;
    shown = handle.getState();
    for (const listener of listeners) listener(shown);
  };
  handle.subscribe((state) => {
    isBehind = true;
    if (onlyGrew(shown, state)) pace(show);
    else show();
  });
  return {
    ...handle,
    getState: () => (isBehind ? shown : handle.getState()),
    subscribe(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
  };
};
