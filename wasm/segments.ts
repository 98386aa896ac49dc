// Reads a function as Go's assembler writes it (cmd/internal/obj/wasm):
//
//   block loop  block…block  local.get 0  br_table  end segment end segment … end segment  end end
//
// Local 0 picks the segment to start in, which lets a goroutine resume after a call.
// A jump sets it and goes round the loop. A call that returns 1 is unwinding, and its caller leaves the outer block to do the same.
import { decode, type Instruction, is, op, SP } from './instructions.js';

/** `depth` is the number of the segment's own blocks that are open. `unwind` stands after a call, and reads its result. */
export type Piece =
  { kind: 'code'; bytes: Uint8Array } | { kind: 'jump'; depth: number; to: number } | { kind: 'unwind'; depth: number };

export interface Segment {
  pieces: Piece[];
  /** Whether it ends in a call, after which a goroutine can resume. */
  endsInCall: boolean;
  /** Whether it starts with one. A recovery goes on at such a call, which runs the deferred ones. */
  startsWithCall: boolean;
}

export interface Segmented {
  head: Uint8Array;
  /** The segment for each value of local 0. Larger values go to the last one. */
  table: number[];
  segments: Segment[];
  tail: Uint8Array;
}

const reloadsSP = (code: Instruction[], at: number): boolean =>
  is(code[at], op.globalGet, SP.global) && is(code[at + 1], op.localSet, SP.local);

const pushesAddress = (code: Instruction[], at: number): boolean =>
  is(code[at], op.localGet, SP.local) && is(code[at + 1], op.i32Const, 8) && code[at + 2].opcode === op.i32Sub;

/** Returns nothing for a function of another form. */
export function splitIntoSegments(body: Uint8Array): Segmented | undefined {
  const code = decode(body);
  const dispatch = code.findIndex(({ opcode }) => opcode === op.brTable);
  if (dispatch < 0 || !is(code[dispatch - 1], op.localGet, 0) || code[dispatch + 1].opcode !== op.end) return;
  const table = code[dispatch].operands;
  const count = table[table.length - 1] + 1;
  const first = dispatch - 1 - count;
  const loops = code[first - 1]?.opcode === op.loop;

  const segments: Segment[] = [];
  let at = dispatch + 2;
  for (; segments.length < count; at++) {
    const segment: Segment = { pieces: [], endsInCall: false, startsWithCall: pushesAddress(code, at) };
    const stillOpen = count - 1 - segments.length;
    let from = code[at].start;
    const cut = (until: number, piece?: Piece): void => {
      segment.pieces.push({ kind: 'code', bytes: body.subarray(from, until) }, ...(piece ? [piece] : []));
      from = code[at].end;
    };
    for (let depth = 0; depth > 0 || code[at].opcode !== op.end; at++) {
      const { opcode, operands } = code[at];
      if (opcode >= op.block && opcode <= op.if) depth++;
      else if (opcode === op.end) depth--;
      else if (opcode === op.brTable) return;
      else if ((opcode === op.br || opcode === op.brIf) && operands[0] >= depth) {
        const label = operands[0] - depth - stillOpen;
        const jumps = opcode === op.br && is(code[at - 1], op.localSet, 0) && code[at - 2].opcode === op.i32Const;
        const unwinds = opcode === op.brIf && reloadsSP(code, at - 2);
        if (unwinds && label === (loops ? 1 : 0)) {
          cut(code[at - 2].start, { kind: 'unwind', depth });
          segment.endsInCall ||= depth === 0;
        } else if (jumps && loops && label === 0)
          cut(code[at - 2].start, { kind: 'jump', depth, to: table[code[at - 2].operands[0]] ?? count - 1 });
        else return;
      }
    }
    cut(code[at].start);
    segments.push(segment);
  }
  return { head: body.subarray(0, code[first].start), table, segments, tail: body.subarray(code[at - 1].start) };
}
