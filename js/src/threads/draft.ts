import type { SaveEffect } from '../agent/effect-types.js';
import type { Outlet } from '../agent/outlet.js';
import type { State } from '../agent/preview.js';
import type { Message } from '../types/messages.js';
import type { SavedStep } from '../types/state.js';
import { CLAIM, FILE, HEAD, type Head, STEP, type StoredStep } from './records.js';

/** The entries of the core's memory that other tabs need. */
export const DECIDED = 'decided ';

const isAnswer = (message?: Message): boolean => message?.role === 'tool' && !message.orphan;

/** An agent's thread as records, and which of them it has changed. Finding those costs what has changed. */
export class Draft {
  readonly records = new Map<string, unknown>();
  /** The keys that are not stored as they are, each with the value that it had when it last was. */
  readonly unsaved = new Map<string, unknown>();
  /** What has been peeked at last. */
  state?: State;
  written: Head['written'];

  private readonly outlet: Outlet;
  /** The core's records since the last `collect`, or nothing for one that is gone. */
  private readonly told = new Map<string, SavedStep | undefined>();
  private readonly keys = new Map<string, string>();
  private messages: readonly Message[] = [];
  private head?: string;
  /** The list that the tree adds to, and a copy of it since its last change. */
  private integers: { growing?: string[][]; copy?: string[][] } = {};

  constructor(outlet: Outlet) {
    this.outlet = outlet;
  }

  note({ opened, steps, integers, moreIntegers, memory, head }: SaveEffect): void {
    if (opened) {
      this.told.clear();
      for (const key of this.records.keys()) if (key.startsWith(STEP)) this.told.set(key.slice(STEP.length), undefined);
      this.messages = [];
    }
    for (const step of steps) {
      if (typeof step === 'string') {
        this.told.set(step, undefined);
      } else {
        const { headers: _, ...record } = step;
        this.told.set(step.key, record);
        if (step.id) this.keys.set(step.id, step.key);
      }
    }
    if (integers || moreIntegers) this.integers = { growing: this.outlet.tree.integers };
    this.head = head;
    for (const key in memory) if (key.startsWith(DECIDED)) this.set(CLAIM + key, memory[key] || undefined);
  }

  /** Brings the records up to date with `state`. */
  collect(): void {
    if (!this.state) return;
    this.outlet.freeze();
    const { messages, agentState: state, status, error } = this.state;
    for (let i = 0; messages !== this.messages && i < messages.length; i++) {
      if (messages[i] === this.messages[i]) continue;
      let start = i;
      while (start > 0 && isAnswer(messages[start])) start--;
      while (isAnswer(messages[i + 1])) i++;
      this.setStep(this.keys.get(messages[start].id) as string, messages.slice(start, i + 1));
    }
    this.messages = messages;
    for (const [key, step] of this.told) {
      if (step) this.setStep(key, step.messages);
      else this.set(STEP + key, undefined);
    }
    this.told.clear();
    const before = this.records.get(HEAD) as Head | undefined;
    if (this.integers.growing?.length) this.integers.copy ??= this.integers.growing.slice();
    const head: Head = { head: this.head, state, integers: this.integers.copy, written: this.written, status, error };
    if ((Object.keys(head) as (keyof Head)[]).some((key) => head[key] !== before?.[key])) this.set(HEAD, head);
  }

  /** Notes that these values have been stored. A record may have changed again since. */
  saved(values: Map<string, unknown>): void {
    for (const [key, value] of values) {
      if (value === this.records.get(key)) this.unsaved.delete(key);
      else this.unsaved.set(key, value);
    }
  }

  private setStep(key: string, messages: Message[] | undefined): void {
    const before = this.records.get(STEP + key) as StoredStep | undefined;
    const told = this.told.get(key);
    this.told.delete(key);
    const used = new Set<string>();
    const hidden = this.outlet.files.hide(messages ?? before?.messages ?? [], used);
    const isSame = hidden.length === before?.messages?.length && hidden.every((m, i) => m === before.messages?.[i]);
    if (!told && isSame) return;
    for (const token of used) this.records.set(FILE + token, this.outlet.files.data.get(token));
    this.set(STEP + key, { ...(told ?? before), messages: hidden, files: used.size ? Array.from(used) : undefined });
  }

  private set(key: string, value: unknown): void {
    const before = this.records.get(key);
    if (value === before) return;
    if (!this.unsaved.has(key)) this.unsaved.set(key, before);
    if (value === undefined) this.records.delete(key);
    else this.records.set(key, value);
  }
}
