import type { Message, ReasoningPart } from '../types/messages.js';
import type { AgentChatState } from '../types/state.js';

type State = AgentChatState<unknown>;
type Container = Record<string | number, unknown>;
type Key = string | number;

const SET = 0;
const APPEND = 1;
const SPLICE = 2;
const DELETE = 3;
const COPY = 5;

const COMMON_KEYS = ['messages', 'parts', 'content', 'text', 'rawArgs', 'args', 'status', 'agentState'];

const keyOf = (step: Key): Key => (typeof step === 'number' && step < 0 ? COMMON_KEYS[~step] : step);

/** The containers that have been copied since the state was last read, and so may be changed in place. */
export class Unread {
  // Most replies copy a few, and a Set would cost more than those copies.
  private readonly few: unknown[] = [];
  private more?: Set<unknown>;

  has(container: unknown): boolean {
    return this.few.includes(container) || !!this.more?.has(container);
  }

  add(container: unknown): void {
    if (this.few.length < 16) this.few.push(container);
    else this.more = (this.more ?? new Set()).add(container);
  }

  /** What is in two places must not change in either. */
  share(value: unknown): void {
    const at = this.few.indexOf(value);
    if (at >= 0) this.few.splice(at, 1);
    if (at >= 0 || this.more?.delete(value)) for (const child of Object.values(value as object)) this.share(child);
  }
}

/**
 * Returns the state after the changes in `list`, copying only those containers on their paths that are not `unread`.
 * A change is `[operation, shared, ...steps, operand]`, as core/internal/change writes it. Other entries are skipped.
 */
export function applyChanges(state: State, list: readonly unknown[], unread: Unread): State {
  // The containers on the last change's path, of which the next shares the start.
  let along: Container[] | undefined;
  let operand: unknown;
  for (const change of list) {
    if (!Array.isArray(change)) continue;
    along ??= [copyOf(state) as unknown as Container];
    const last = change.length - 2;
    let depth: number = change[1];
    let container = along[depth];
    for (let i = 2; i < last; i++) {
      const key = keyOf(change[i]);
      let child = container[key] as Container;
      if (!unread.has(child)) {
        child = put(container, key, Array.isArray(child) ? child.slice() : { ...child });
        unread.add(child);
      }
      container = along[++depth] = child;
    }
    const key = keyOf(change[last]);
    if (change[0] !== APPEND || change[last + 1] !== null) operand = change[last + 1];
    if (change[0] === COPY) unread.share(put(container, key, valueAt(along[0], operand as Key[])));
    else apply(change[0], container, key, operand);
  }
  return along ? (along[0] as unknown as State) : state;
}

/** Gives the state with more text. `inPlace` is set if nobody has read what it returned last. */
export type Repeat = (state: State, text: string, inPlace: boolean) => State;

/**
 * Returns the function that repeats the appends that end `list`, with other text. They go to one
 * part, and for text to its message's content. Most tokens come this way, so it is spelled out.
 */
export function repeater(state: State, list: readonly unknown[]): Repeat {
  const [, , , messageIndex, , partIndex] = list.filter((entry) => (entry as number[])[1] === 0).pop() as number[];
  // Engines copy the same object again and again far faster than a copy of a copy.
  const firstMessage = state.messages[messageIndex];
  const firstPart = firstMessage.parts[partIndex];
  let message = firstMessage;
  let part = firstPart;
  let { content } = firstMessage;
  let whole = firstPart.type === 'text' ? firstPart.text : (firstPart as ReasoningPart).reason;
  return (current, text, inPlace) => {
    const next = copyOf(current);
    if (!inPlace) {
      message = { ...firstMessage };
      part = { ...firstPart };
      message.parts = firstMessage.parts.slice();
      message.parts[partIndex] = part;
      next.messages = current.messages.slice();
      next.messages[messageIndex] = message;
    }
    whole += text;
    if (part.type === 'text') {
      part.text = whole;
      content += text;
      message.content = content;
    } else {
      (part as ReasoningPart).reason = whole;
    }
    return next;
  };
}

// Several times faster than a spread, and the compiler sees to it that no field is left out.
function copyOf(state: State): State {
  const { messages, error, status, assistantStatus, agentState, threadId, runId, hasOlder } = state;
  const { interrupts, pendingToolCalls, steps, subagents, usage, canRetry, storageError } = state;
  return {
    messages,
    error,
    status,
    assistantStatus,
    agentState,
    threadId,
    runId,
    hasOlder,
    interrupts,
    pendingToolCalls,
    steps,
    subagents,
    usage,
    canRetry,
    storageError,
  };
}

function apply(operation: number, container: Container, key: Key, operand: unknown): void {
  if (operation === APPEND) put(container, key, (container[key] as string) + operand);
  else if (operation === SET) put(container, key, operand);
  else if (operation === SPLICE) splice(container as unknown as unknown[], key as number, operand as unknown[]);
  else if (operation === DELETE) delete container[key];
  else put(container, key, contentOf(container as unknown as Message));
}

export const contentOf = ({ parts }: Message): string =>
  parts.reduce((text, part) => (part.type === 'text' ? text + part.text : text), '');

function put(container: Container, key: Key, value: unknown): Container {
  // Assigning this key would change the prototype instead.
  if (key === '__proto__')
    Object.defineProperty(container, key, { value, enumerable: true, writable: true, configurable: true });
  else container[key] = value;
  return value as Container;
}

function splice(array: unknown[], at: number, [count, ...items]: unknown[]): void {
  // The items go as arguments, of which engines take only so many.
  for (let done = 0; !done || done < items.length; done += 10_000)
    array.splice(at + done, done ? 0 : (count as number), ...items.slice(done, done + 10_000));
}

function valueAt(root: Container, path: Key[]): unknown {
  return path.reduce<unknown>((value, key) => (value as Container)[keyOf(key)], root);
}
