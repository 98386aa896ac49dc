import { length } from '@protobufjs/utf8';

/** The bytes of JSON in one `setData` call that WeChat's audit accepts. */
export const CALL_LIMIT = 256_000;
/** The bytes of one value, which leaves room for its path. */
export const VALUE_LIMIT = 255_000;

/** Less room than this holds nothing worth showing. */
const LEAST_ROOM = 64;

/** The UTF-8 bytes of a value's JSON. Counting is slow with no JIT, so past `most` this is only some larger number. */
export function sizeOf(value: unknown, most = Infinity): number {
  const text = JSON.stringify(value) ?? 'null';
  return text.length > most ? text.length : length(text);
}

/** Returns the value itself if it fits, or else as much of it as does. */
export function cut(value: unknown, room: number): unknown {
  if (typeof value === 'string') return cutText(value, room);
  if (sizeOf(value, room) <= room) return value;
  return Array.isArray(value) ? cutList(value, room) : cutObject(value as Record<string, unknown>, room);
}

function cutText(text: string, room: number): string {
  // No character takes more than the six bytes of an escape, so each piece is sure to fit.
  const sureToFit = (bytes: number): number => Math.floor(bytes / 6);
  let left = room - 2;
  let end = 0;
  while (text.length - end > sureToFit(left)) {
    let next = end + sureToFit(left);
    if (isLowSurrogate(text.charCodeAt(next))) next--;
    if (next <= end) return text.slice(0, end);
    left -= sizeOf(text.slice(end, next)) - 2;
    end = next;
  }
  return text;
}

function isLowSurrogate(unit: number): boolean {
  return unit >= 0xdc00 && unit <= 0xdfff;
}

/** The longest start of the list that fits with every item whole. */
export function leadingItems<Item>(list: readonly Item[], room: number): Item[] {
  let left = room - 2;
  const firstLeftOut = list.findIndex((item) => {
    left -= sizeOf(item) + 1;
    return left < 0;
  });
  return list.slice(0, firstLeftOut < 0 ? list.length : firstLeftOut);
}

function cutList(list: unknown[], room: number): unknown[] {
  const kept = leadingItems(list, room);
  const left = room - sizeOf(kept) - 1;
  return left < LEAST_ROOM ? kept : [...kept, cut(list[kept.length], left)];
}

/** Small members stay whole, and the large ones share the rest. */
function cutObject(object: Record<string, unknown>, room: number): object {
  const members = Object.keys(object)
    .map((key) => ({ key, size: sizeOf(object[key]) }))
    .sort((a, b) => a.size - b.size);
  // Without a prototype, `__proto__` is a key like any other.
  const kept: Record<string, unknown> = Object.create(null);
  let left = room - 2;
  for (const [index, { key, size }] of members.entries()) {
    left -= sizeOf(key) + 2;
    const share = size <= left ? size : Math.floor(left / (members.length - index));
    if (share < Math.min(size, LEAST_ROOM)) break;
    kept[key] = share === size ? object[key] : cut(object[key], share);
    left -= share;
  }
  return kept;
}
