import { plainUuid } from '../ids.js';

const PREFIX = 'agui-file:';
const TOKENS = /(agui-file:[\da-f-]{36})/g;
/** Shorter data costs the engine less than a token costs the host. */
const SMALLEST = 2048;
/** The members on the way from a command, a saved thread or a message to a file's source. */
const HOLDERS = [
  'saved',
  'steps',
  'messages',
  'parts',
  'wire',
  'content',
  'attachments',
  'toolResults',
  'result',
  'source',
];

type Fields = Record<string, unknown>;

/** Keeps inline files out of the engine: it gets a token in place of each, and what it gives back gets the data again. */
export class Files {
  readonly data = new Map<string, string>();
  /** Set when the core has not been told of every file. */
  changed = false;
  private readonly tokens = new Map<string, string>();

  add(token: string, data: string): void {
    if (this.data.has(token)) return;
    this.data.set(token, data);
    if (!this.tokens.has(data)) this.tokens.set(data, token);
    this.changed = true;
  }

  /** Returns the value with tokens for its files, copying only what holds one. `used` gains those tokens. */
  hide<Value>(value: Value, used: Set<string>): Value {
    if (typeof value !== 'object' || !value) return value;
    if (Array.isArray(value)) {
      let items: unknown[] = value;
      value.forEach((item, i) => {
        const hidden = this.hide(item, used);
        if (hidden === item) return;
        if (items === value) items = value.slice();
        items[i] = hidden;
      });
      return items as Value;
    }
    let fields = value as Fields;
    const token = this.tokenOf(fields);
    if (token) {
      used.add(token);
      return { ...value, value: token };
    }
    for (const key in fields) {
      if (typeof fields[key] !== 'object' || !HOLDERS.includes(key)) continue;
      const hidden = this.hide(fields[key], used);
      if (hidden !== fields[key]) fields = { ...fields, [key]: hidden };
    }
    // A result that lists files is kept as text too.
    if (fields !== value && typeof fields.rawResult === 'string')
      for (const each of used)
        fields.rawResult = (fields.rawResult as string).split(this.data.get(each) as string).join(each);
    return fields as Value;
  }

  private tokenOf({ type, value }: Fields): string | undefined {
    if (typeof value !== 'string' || (type !== 'data' && type !== 'url')) return undefined;
    if (value.length < SMALLEST) return this.data.has(value) ? value : undefined;
    const known = this.tokens.get(value);
    // Only data that is the same within JSON text can be put back into a request as it is.
    if (known || ['"', '\\', '\n', '\r', '\t'].some((special) => value.includes(special))) return known;
    const token = PREFIX + plainUuid();
    this.add(token, value);
    return token;
  }

  /** Cuts text at its tokens, and puts the files there. */
  pieces(text: string): string[] {
    if (!this.data.size || !text.includes(PREFIX)) return [text];
    return text.split(TOKENS).map((piece, i) => (i % 2 && this.data.get(piece)) || piece);
  }

  /** `JSON.parse`, with the files back in their places. */
  // biome-ignore lint/suspicious/noExplicitAny: as JSON.parse has it.
  parse(text: string): any {
    if (!this.data.size || !text.includes(PREFIX)) return JSON.parse(text);
    return JSON.parse(text, (_key, value) => (typeof value === 'string' ? joined(this.pieces(value)) : value));
  }

  /** Lets go of the files of a thread that has been replaced. */
  keepOnly(used: Set<string>): void {
    const kept = Array.from(this.data).filter(([token]) => used.has(token));
    this.changed ||= kept.length < this.data.size;
    this.data.clear();
    this.tokens.clear();
    for (const [token, data] of kept) this.add(token, data);
  }
}

/** Whether it is text with a long run of base64. One place in each half of the smallest file is enough to look at. */
export function mayHoldFiles(text: unknown): boolean {
  for (let at = 0; typeof text === 'string' && at < text.length; at += SMALLEST / 2)
    if (/^[\w+/\\]{256}/.test(text.slice(at, at + 256))) return text.includes('"source"');
  return false;
}

/** Unlike `join`, this copies no piece until the text is read. */
export const joined = (pieces: readonly string[]): string => pieces.reduce((text, piece) => text + piece, '');
