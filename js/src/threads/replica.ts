import type { ImportThreadCommand } from '../agent/commands.js';
import type { Files } from '../agent/files.js';
import type { Outlet } from '../agent/outlet.js';
import { FORMAT_VERSION } from '../agent/preview.js';
import type { Engine } from '../engine/engine.js';
import type { ThreadStorage } from '../types/storage.js';
import { Draft } from './draft.js';
import { joinHeads, type Merge } from './heads.js';
import {
  CLAIM,
  damaged,
  FILE,
  HEAD,
  type Head,
  newSummary,
  parseRecord,
  parseSummary,
  revisionAfter,
  STEP,
  type StoredStep,
  type Summary,
  shortId,
} from './records.js';

type Records = Record<string, string | null>;

const TITLE_LENGTH = 80;
const PLACE = ['parent', 'line', 'aside'] as const;
const WRITERS_REMEMBERED = 4;

/**
 * One tab's copy of a stored thread. It writes only on top of the revision that it has read, so it always knows what
 * another tab has changed before it replaces that. Its calls must not overlap.
 */
export class Replica {
  readonly id: string;
  readonly draft: Draft;
  revision = 0;
  /** The revision of the latest attempt to write, of which a storage may tell before that has resolved. */
  writing = 0;
  summary: Summary = newSummary();
  /** What is stored and not yet in the agent, by key. `undefined` has been deleted. */
  readonly foreign = new Map<string, unknown>();
  /** Set if the app has replaced the thread, so that the next read finds only steps to delete. */
  replaces = false;
  /** Set from when another tab has removed the thread until the agent shows that, or stores it again. */
  removed = false;

  private readonly storage: ThreadStorage;
  private readonly engine: Engine;
  private readonly files: Files;
  private readonly storedFiles = new Set<string>();
  /** Stored files that no step has yet, as a file is written before its step. */
  private readonly earlyFiles = new Map<string, unknown>();
  private readonly deleted = new Set<string>();
  private mayHaveOrphans = false;
  private headWhenOpened?: string;
  /** The steps that the core has placed otherwise than they are stored, as they are stored. They go with the next write. */
  private readonly moved = new Map<string, StoredStep | undefined>();
  private readonly writer = shortId();
  /** A write that failed or was refused, and that counted all the same if only its answer was lost. The next read tells. */
  private doubtful?: { mark: string; confirm(): void };

  constructor(id: string, storage: ThreadStorage, engine: Engine, outlet: Outlet) {
    this.id = id;
    this.storage = storage;
    this.engine = engine;
    this.files = outlet.files;
    this.draft = new Draft(outlet);
  }

  /** Reads what others have written. */
  async pull(): Promise<void> {
    const { revision, doubtful } = this;
    const thread = await this.storage.read(this.id, revision);
    const summary = thread && parseSummary(thread);
    this.doubtful = undefined;
    if (doubtful && summary?.writes.includes(doubtful.mark)) doubtful.confirm();
    else if (revision && summary?.origin !== this.summary.origin) this.forgetStored();
    if (thread && this.revision !== revision) return this.pull();
    if (!thread || !summary) return;
    const entries = Object.entries(thread.records).map(
      ([key, text]) => [key, text === null ? undefined : parseRecord(this.id, key, text)] as const,
    );
    for (const [key, value] of entries) {
      if (key.startsWith(FILE)) this.storedFiles[value === undefined ? 'delete' : 'add'](key);
      if (value === undefined) this.deleted.add(key);
      if (!this.replaces || key.startsWith(CLAIM)) this.foreign.set(key, value);
      else if (!key.startsWith(FILE)) this.draft.unsaved.set(key, value);
    }
    this.mayHaveOrphans ||= !this.revision;
    this.revision = thread.revision;
    this.summary = summary;
  }

  private forgetStored(): void {
    this.revision = 0;
    this.summary = newSummary();
    this.removed = true;
    this.foreign.clear();
    this.moved.clear();
    this.storedFiles.clear();
    this.earlyFiles.clear();
    for (const key of this.draft.records.keys())
      if (key.startsWith(STEP) || key === HEAD) this.foreign.set(key, undefined);
  }

  private stored(): Map<string, unknown> {
    return new Map([...this.earlyFiles, ...this.draft.records, ...this.moved, ...this.foreign]);
  }

  /** The command that opens the agent's own records together with the foreign ones. */
  opening(): ImportThreadCommand {
    const all = this.stored();
    const steps: StoredStep[] = [];
    const memory: Record<string, unknown> = {};
    for (const [key, value] of all) {
      if (value === undefined) continue;
      if (key.startsWith(STEP)) steps.push(value as StoredStep);
      else if (key.startsWith(CLAIM)) memory[key.slice(CLAIM.length)] = value;
    }
    const need = (key: string): unknown => {
      if (!all.has(key) && !this.deleted.has(key)) throw damaged(this.id, `its record "${key}" is missing`);
      return all.get(key);
    };
    const head = (steps.length ? need(HEAD) : all.get(HEAD)) as Head | undefined;
    if (head?.head) need(STEP + head.head);
    for (const { parent, files } of steps) {
      if (parent) need(STEP + parent);
      for (const token of files ?? []) this.files.add(token, need(FILE + token) as string);
    }
    // Where the records leave the core a choice, every tab has to make the same.
    steps.sort((a, b) => (a.key < b.key ? -1 : 1));
    const saved = { version: FORMAT_VERSION, threadId: this.id, messages: [], ...head, steps };
    return { do: 'importThread', from: 'storage', saved, memory };
  }

  /** Notes that the agent has opened `opening()`. What the core has made of the records is no change to store. */
  opened(): void {
    const stored = this.stored();
    this.draft.written = (stored.get(HEAD) as Head | undefined)?.written;
    this.draft.collect();
    this.draft.unsaved.clear();
    this.moved.clear();
    for (const [key, step] of this.draft.records as Map<string, StoredStep>) {
      const was = stored.get(key) as StoredStep | undefined;
      if (!key.startsWith(STEP) || (was && PLACE.every((name) => (was[name] || 0) === (step[name] || 0)))) continue;
      this.moved.set(key, was && { ...step, parent: was.parent, line: was.line, aside: was.aside });
    }
    this.earlyFiles.clear();
    for (const key of this.storedFiles) if (!this.draft.records.has(key)) this.earlyFiles.set(key, stored.get(key));
    this.foreign.clear();
    this.removed = false;
    this.headWhenOpened = (this.draft.records.get(HEAD) as Head).head;
  }

  /** Stores the draft's changes. Resolves false if another tab has written first. */
  async push(): Promise<boolean> {
    const { draft } = this;
    if (this.removed) {
      // What a person has typed since is kept, and needs all that it follows.
      for (const key of draft.records.keys()) if (!key.startsWith(FILE)) draft.unsaved.set(key, undefined);
      for (const [key, value] of this.foreign) if (value === undefined) this.foreign.delete(key);
      this.removed = false;
    }
    for (const [key, step] of this.moved) draft.unsaved.set(key, step);
    this.moved.clear();
    const bases = new Map(draft.unsaved);
    const own = new Map(Array.from(bases.keys(), (key) => [key, draft.records.get(key)]));
    const values = new Map(own);
    const summary = this.summarise();
    await this.mergeInto(values, bases);
    const adopted = this.adoptions(values, bases);
    return this.write(new Map([...values, ...adopted]), bases, summary, () => {
      draft.saved(own);
      for (const [key, step] of adopted) this.foreign.set(key, step);
    });
  }

  /** A step that one tab has added below a step that another has removed goes to what came before that. */
  private adoptions(values: Map<string, unknown>, bases: Map<string, unknown>): Map<string, unknown> {
    const adopted = new Map<string, unknown>();
    const changed = new Map(this.foreign.size ? [...this.foreign, ...values] : []) as Map<string, StoredStep>;
    const isGone = (key: string): boolean => changed.has(key) && !changed.get(key);
    for (const [key, step] of changed) {
      let parent = step?.parent;
      for (const seen = new Set(); parent && isGone(STEP + parent) && !seen.has(parent); ) {
        seen.add(parent);
        parent = ((bases.get(STEP + parent) ?? this.draft.records.get(STEP + parent)) as StoredStep)?.parent;
      }
      if (parent !== step?.parent) adopted.set(key, { ...step, parent });
    }
    return adopted;
  }

  private async mergeInto(values: Map<string, unknown>, bases: Map<string, unknown>): Promise<void> {
    const { foreign } = this;
    // Of two decisions on one call, the one that was stored first has been acted on.
    const lostClaim = Array.from(values.keys()).some((key) => key.startsWith(CLAIM) && foreign.get(key));
    for (const [key, mine] of values) {
      if (!foreign.has(key)) continue;
      const theirs = foreign.get(key);
      const [first, second] = lostClaim && key !== HEAD ? [theirs, mine] : [mine, theirs];
      const base = bases.get(key);
      const heads = [base, mine, theirs] as [Head | undefined, Head, Head];
      const merged =
        key === HEAD && theirs
          ? joinHeads(heads, this.haveParted(...heads), this.merge)
          : this.merge(base, first, second);
      values.set(key, await merged);
    }
  }

  private haveParted(base: Head | undefined, mine: Head, theirs: Head): boolean {
    return mine.head !== this.headWhenOpened && theirs.head !== base?.head;
  }

  private readonly merge: Merge = async (base, first, second) =>
    (await this.engine.ask({ do: 'merge', base, first, second })) ?? undefined;

  private async write(
    values: Map<string, unknown>,
    bases: Map<string, unknown>,
    summary: Summary,
    onStored: () => void,
  ): Promise<boolean> {
    const records: Records = {};
    for (const [key, value] of values) {
      records[key] = typeof value === 'string' ? value : (JSON.stringify(value) ?? null);
      const files = filesOf(value);
      this.mayHaveOrphans ||= filesOf(bases.get(key)).some((token) => !files.includes(token));
      // One at a time, as each is large. They are stored before the step, which so never lacks one.
      for (const file of files.map((token) => FILE + token).filter((each) => !this.storedFiles.has(each))) {
        const record = { [file]: this.draft.records.get(file) as string };
        if (!(await this.commit(record, this.summary, () => this.storedFiles.add(file)))) return false;
      }
    }
    const orphans = this.mayHaveOrphans ? this.orphans(values) : [];
    for (const key of orphans) records[key] = null;
    return this.commit(records, summary, () => {
      for (const key of orphans) this.storedFiles.delete(key);
      for (const [key, value] of values) {
        if (value === undefined) this.deleted.add(key);
        if (this.foreign.has(key)) this.foreign.set(key, value);
      }
      this.mayHaveOrphans = this.replaces = false;
      onStored();
    });
  }

  private orphans(values: Map<string, unknown>): string[] {
    const orphans = new Set(this.storedFiles);
    for (const value of [...this.draft.records.values(), ...this.foreign.values(), ...values.values()])
      for (const token of filesOf(value)) orphans.delete(FILE + token);
    return Array.from(orphans);
  }

  private async commit(records: Records, given: Summary, onStored: () => void): Promise<boolean> {
    const revision = revisionAfter(this.revision);
    const mark = `${this.writer} ${revision}`;
    const others = given.writes.filter((each) => !each.startsWith(this.writer));
    const summary = { ...given, writes: [...others, mark].slice(-WRITERS_REMEMBERED) };
    const confirm = (): void => {
      this.revision = revision;
      this.summary = summary;
      onStored();
    };
    this.writing = revision;
    this.doubtful = { mark, confirm };
    const thread = { id: this.id, revision, summary: JSON.stringify(summary), records };
    if (!(await this.storage.write(thread, this.revision))) return false;
    this.doubtful = undefined;
    confirm();
    return true;
  }

  /** The summary as it is about to be stored. Only a change to the conversation moves a thread up the list. */
  summarise(): Summary {
    const { summary, draft } = this;
    const { messages = [], status = 'idle', runId } = draft.state ?? {};
    const asked = messages.find(({ role, content }) => role === 'user' && content)?.content ?? '';
    const start = Array.from(
      asked
        .slice(0, 4 * TITLE_LENGTH)
        .replace(/\s+/g, ' ')
        .trim(),
    );
    const title = summary.named ? summary.title : start.slice(0, TITLE_LENGTH).join('');
    const end = `${runId} ${messages.length} ${messages[messages.length - 1]?.status}`;
    const moved = (status !== summary.status && end !== summary.end) || (summary.empty && messages.length > 0);
    const empty = messages.length || this.foreign.size ? undefined : true;
    return { ...summary, title, status, empty, ...(moved && { updatedAt: Date.now(), end }) };
  }
}

const filesOf = (record: unknown): string[] => (record as StoredStep | undefined)?.files ?? [];
