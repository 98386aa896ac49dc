// Turns the difference between two views into the arguments of `setData` calls.
import { CALL_LIMIT, leadingItems, sizeOf, VALUE_LIMIT } from './size.js';
import { type Fields, isObject, isOpen } from './view.js';

/** The calls that make `shown`, at the path `root`, equal to `wanted`. Within one, no path is inside another. */
export function callsBetween(root: string, shown: Fields, wanted: Fields): Fields[] {
  const calls: Fields[] = [];
  let room = 0;

  const write = (path: string, value: unknown, size = sizeOf(value)): void => {
    const needed = size + path.length + '"":,'.length;
    if (needed > room) {
      calls.push({});
      room = CALL_LIMIT - '{}'.length;
    }
    room -= needed;
    calls[calls.length - 1][path] = value;
  };

  const update = (path: string, before: unknown, after: unknown): void => {
    if (before === after) return;
    if (!isOpen(after)) {
      if (!isObject(after) || JSON.stringify(before) !== JSON.stringify(after)) write(path, after);
    } else if (canBecome(before, after)) fill(path, before, after);
    else replace(path, after);
  };

  /** Writes a record or list anew. One that is too large starts in part, and is filled in by later calls. */
  const replace = (path: string, value: Fields): void => {
    const size = sizeOf(value, VALUE_LIMIT);
    if (size <= VALUE_LIMIT) {
      write(path, value, size);
      return;
    }
    const begun = Array.isArray(value) ? leadingItems(value, VALUE_LIMIT) : outline(value);
    write(path, begun);
    room = 0;
    fill(path, begun as Fields, value);
  };

  const fill = (path: string, before: Fields, after: Fields): void => {
    if (Array.isArray(after)) {
      for (let index = 0; index < after.length; index++)
        if (before[index] !== after[index]) update(`${path}[${index}]`, before[index], after[index]);
      return;
    }
    // The status goes last, so that whoever sees a run end also sees what it brought.
    const names = Object.keys(after).sort((a, b) => Number(a === 'status') - Number(b === 'status'));
    for (const name of names) update(`${path}.${name}`, before[name], after[name]);
  };

  if (shown.truncated && !wanted.truncated) write(`${root}.truncated`, false);
  fill(root, shown, wanted);
  return calls;
}

/** No path can remove a field or shorten a list, and an empty list is filled in fewer bytes without paths. */
function canBecome(before: unknown, after: Fields): before is Fields {
  if (!isObject(before) || Array.isArray(before) !== Array.isArray(after)) return false;
  if (!Array.isArray(after)) return before.id === after.id && Object.keys(before).every((name) => name in after);
  return before.length ? (before.length as number) <= after.length : !after.length;
}

/** The record with its large fields empty. */
function outline(record: Fields): Fields {
  const share = VALUE_LIMIT / 2 / Object.keys(record).length;
  const small: Fields = {};
  for (const [name, value] of Object.entries(record)) {
    small[name] =
      sizeOf(value, share) <= share ? value : typeof value === 'string' ? '' : Array.isArray(value) ? [] : {};
  }
  return small;
}
