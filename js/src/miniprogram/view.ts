// What a page is shown of a snapshot. The state, its messages, their parts and blocks are "open": paths lead into
// them. Any other value may hold keys that a server chose, so it travels in one piece and has to fit in one call.
import { cut, VALUE_LIMIT } from './size.js';

/** The state, a message or a part in `this.data`. It is `truncated` if some of it is only in `getState()`. */
export type Shown<Whole, Block = unknown> = {
  [Field in keyof Whole]: Field extends RecordList ? ShownList<Whole[Field], Block> : Whole[Field];
} & { truncated?: boolean } & (Whole extends { type: 'text' | 'reasoning' } ? { blocks?: Block[] } : unknown);

type ShownList<List, Block> = List extends readonly (infer Item)[]
  ? (Item extends unknown ? Shown<Item, Block> : never)[]
  : never;
type RecordList = 'messages' | 'parts' | 'pendingToolCalls';

export type Fields = Record<string, unknown>;

const RECORD_LISTS: string[] = ['messages', 'parts', 'pendingToolCalls'] satisfies RecordList[];
/** The fields in which AG-UI puts files. */
const FILE_FIELDS = ['source', 'content', 'result', 'wire'];
const FIELD_NAME = /^[a-z]\w{0,63}$/i;

// These keep the identity of what has not changed, and spare measuring it again.
const records = new WeakMap<object, Fields>();
const values = new WeakMap<object, unknown>();
const trees = new WeakMap<object, unknown>();
const open = new WeakSet<object>();

export function isObject(value: unknown): value is Fields {
  return typeof value === 'object' && value !== null;
}

export const isOpen = (value: unknown): value is Fields => open.has(value as object);

function opened<Value extends object>(value: Value): Value {
  open.add(value);
  return value;
}

/** A copy of JSON that is open at every depth, as far as its keys can stand in a path. */
export function asTree(value: unknown): unknown {
  if (!isObject(value)) return value === undefined || typeof value === 'function' ? null : cut(value, VALUE_LIMIT);
  if (!trees.has(value)) trees.set(value, Array.isArray(value) ? opened(value.map(asTree)) : asRecord(value));
  return trees.get(value);
}

function asRecord(object: Fields): unknown {
  const record: Fields = {};
  for (const [name, value] of Object.entries(object)) {
    if (!FIELD_NAME.test(name)) return cut(object, VALUE_LIMIT);
    record[name] = asTree(value);
  }
  return opened(record);
}

function isRecordList(name: string, value: unknown): value is Fields[] {
  return RECORD_LISTS.includes(name) && Array.isArray(value) && value.every(isObject);
}

export function viewOf(record: object): Fields {
  const known = records.get(record);
  if (known) return known;
  const view: Fields = opened({});
  let truncated = false;
  for (const [name, value] of Object.entries(record)) {
    if (value === undefined || typeof value === 'function' || !FIELD_NAME.test(name)) continue;
    if (isRecordList(name, value)) {
      const items = opened(value.map(viewOf));
      view[name] = items;
      truncated ||= items.some((item) => item.truncated);
    } else {
      view[name] = isOpen(value) ? value : fitted(name, value);
      truncated ||= view[name] !== value;
    }
  }
  if (truncated) view.truncated = true;
  records.set(record, view);
  return view;
}

function fitted(name: string, value: unknown): unknown {
  if (name === 'rawResult' && listsFiles(value)) return '';
  if (!isObject(value)) return cut(value, VALUE_LIMIT);
  if (!values.has(value)) values.set(value, cut(FILE_FIELDS.includes(name) ? withoutFiles(value) : value, VALUE_LIMIT));
  return values.get(value);
}

/** A result made of content parts is also kept as JSON text. */
function listsFiles(text: unknown): boolean {
  if (typeof text !== 'string' || text[0] !== '[') return false;
  try {
    const parts = JSON.parse(text);
    return withoutFiles(parts) !== parts;
  } catch {
    return false;
  }
}

function withoutFiles(value: Fields): unknown {
  let found = false;
  const json = JSON.stringify(value, (_key, inner) => {
    const inline = inner?.type === 'data' || (inner?.type === 'url' && /^data:/i.test(inner.value));
    if (!inline || typeof inner.value !== 'string' || !inner.value) return inner;
    found = true;
    return { ...inner, value: '' };
  });
  return found ? JSON.parse(json) : value;
}
