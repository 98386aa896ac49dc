// Turns the jumps of Go's output (see segments.ts) into plain branches and real loops.
//
// Otherwise every taken branch is an indirect jump through one table, and the
// engine's compiler has to assume that any segment can follow any other.
import { leb128 } from './encoding.js';
import { NO_RESULT, op, SP } from './instructions.js';
import { type Segmented, splitIntoSegments } from './segments.js';

/** The segments `first` to `last`, which are the whole function or a loop. */
interface Region {
  first: number;
  last: number;
  /** The loops directly inside, by their first segment. */
  loops: Map<number, Region>;
  /** Whether it can be entered other than at its start, and so reads local 0. */
  dispatches: boolean;
}

const contains = (region: Region, segment: number): boolean => segment >= region.first && segment <= region.last;

/** A loop reaches from the target of a backward jump to the last such jump, or further if it must to nest. */
function findRegions({ segments }: Segmented): Region {
  const lasts = new Map<number, number>();
  segments.forEach(({ pieces }, from) => {
    for (const piece of pieces) if (piece.kind === 'jump' && piece.to <= from) lasts.set(piece.to, from);
  });
  const grow = (first: number, last: number, start: number): Region => {
    const region: Region = { first, last, loops: new Map(), dispatches: false };
    for (let at = start; at <= region.last; at++) {
      const end = lasts.get(at);
      if (end === undefined) continue;
      const loop = grow(at, end, at + 1);
      region.loops.set(at, loop);
      region.last = Math.max(region.last, loop.last);
      at = loop.last;
    }
    return region;
  };
  return grow(0, segments.length - 1, 0);
}

class Rewriter {
  private readonly source: Segmented;
  private readonly root: Region;
  private readonly out: Uint8Array[] = [];
  /** The open labels, innermost last: a loop's own, or the block that ends where a segment or loop starts. */
  private readonly labels: (Region | number)[] = [];
  /** The segments that can be reached through local 0. */
  private readonly entries = new Set<number>();

  constructor(source: Segmented) {
    this.source = source;
    this.root = findRegions(source);
    source.segments.forEach(({ startsWithCall, endsInCall, pieces }, at) => {
      if (startsWithCall) this.allowEntry(at, this.root);
      if (endsInCall) this.allowEntry(at + 1, this.root);
      for (const piece of pieces) {
        const loop = piece.kind === 'jump' && this.enteredLoop(at, piece.to);
        if (loop && loop.first !== piece.to) this.allowEntry(piece.to, loop);
      }
    });
  }

  rewrite(): Uint8Array {
    this.writeRegion(this.root);
    return Buffer.concat([this.source.head, ...this.out, this.source.tail]);
  }

  private innerLoop(region: Region, segment: number): Region | undefined {
    for (const loop of region.loops.values()) if (contains(loop, segment)) return loop;
    return undefined;
  }

  private allowEntry(segment: number, from: Region): void {
    this.entries.add(segment);
    for (let region: Region | undefined = from; region; region = this.innerLoop(region, segment)) {
      region.dispatches ||= region === this.root || region.first !== segment;
    }
  }

  /** The outermost loop that a jump enters. */
  private enteredLoop(from: number, to: number): Region | undefined {
    let loop = this.innerLoop(this.root, to);
    while (loop && contains(loop, from)) loop = this.innerLoop(loop, to);
    return loop;
  }

  private write(...bytes: number[]): void {
    this.out.push(Uint8Array.from(bytes));
  }

  private distance(label: Region | number): number {
    return this.labels.length - 1 - this.labels.lastIndexOf(label);
  }

  private select(value: number): void {
    this.write(op.i32Const, ...leb128(value), op.localSet, 0);
  }

  private writeRegion(region: Region): void {
    const starts: number[] = [];
    for (let at = region.first; at <= region.last; at = (region.loops.get(at)?.last ?? at) + 1) starts.push(at);
    for (const start of [...starts].reverse()) {
      this.write(op.block, NO_RESULT);
      this.labels.push(start);
    }
    if (region.dispatches) this.writeDispatch(region);
    for (const start of starts) {
      const loop = region.loops.get(start);
      // Falling into a loop enters it at its start.
      if (loop?.dispatches) this.select(0);
      this.write(op.end);
      this.labels.pop();
      if (!loop) {
        this.writeSegment(start);
        continue;
      }
      this.write(op.loop, NO_RESULT);
      this.labels.push(loop);
      this.writeRegion(loop);
      this.labels.pop();
      this.write(op.end);
    }
  }

  /** Zero, which is nearly always the value, skips the table. */
  private writeDispatch(region: Region): void {
    const { table } = this.source;
    const base = table.indexOf(region.first);
    const targets: number[][] = [];
    let start = region.first;
    // Nothing enters at the other segments. Repeating the target before them compresses best.
    for (const segment of table.slice(base, table.lastIndexOf(region.last) + 1)) {
      if (this.entries.has(segment)) start = this.innerLoop(region, segment)?.first ?? segment;
      targets.push(leb128(this.distance(start) + 1));
    }
    // The last target also serves all larger values.
    while (`${targets.at(-1)}` === `${targets.at(-2)}`) targets.pop();
    this.write(op.localGet, 0, op.if, NO_RESULT, op.localGet, 0, op.i32Const, ...leb128(base), op.i32Sub);
    this.write(op.brTable, ...leb128(targets.length - 1), ...targets.flat(), op.end);
  }

  private writeSegment(at: number): void {
    for (const piece of this.source.segments[at].pieces) {
      if (piece.kind === 'code') this.out.push(piece.bytes);
      else if (piece.kind === 'unwind') this.writeUnwind(piece.depth);
      else this.write(op.br, ...leb128(piece.depth + this.distance(this.prepareJump(at, piece.to))));
    }
  }

  /** A `return` has the same bytes everywhere, which a branch to the function's end has not. */
  private writeUnwind(depth: number): void {
    // Only the calls for a nil pointer and for more stack stand in an `if`, and those always unwind.
    if (depth) this.write(op.return);
    else
      this.write(op.if, NO_RESULT, op.i32Const, 1, op.return, op.end, op.globalGet, SP.global, op.localSet, SP.local);
  }

  /** Sets local 0 if the loop that a jump lands in reads it, and returns the label to branch to. */
  private prepareJump(from: number, to: number): Region | number {
    const loop =
      to > from
        ? this.enteredLoop(from, to)
        : this.labels.find((label): label is Region => typeof label !== 'number' && label.first === to);
    if (!loop) return to;
    if (loop.dispatches) this.select(loop.first === to ? 0 : this.source.table.indexOf(to));
    return to > from ? loop.first : loop;
  }
}

export function directJumps(body: Uint8Array): Uint8Array {
  const segmented = splitIntoSegments(body);
  return segmented ? new Rewriter(segmented).rewrite() : body;
}
