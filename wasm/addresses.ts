// Each call stores a return address, which is its function's number and a place in it. This writes the
// number once, in a local, so that calls differ only in the place. That compresses far better.
import { leb128, Reader } from './encoding.js';
import { decode, type Instruction, op } from './instructions.js';

const I64 = 0x7e;
const PLACES = 0x10000;
const FIRST_FUNCTION = 0x1000;

const usesLocal = ({ opcode }: Instruction): boolean => opcode >= op.localGet && opcode <= op.localTee;

/** The sums equal the constants that they replace, so it does no harm if one of those is something else. */
export function relativeAddresses(body: Uint8Array, parameters: number): Uint8Array {
  const code = decode(body);
  const addresses = code.filter(
    ({ opcode, operands }, at) =>
      opcode === op.i64Const &&
      operands[0] >= FIRST_FUNCTION * PLACES &&
      operands[0] < 2 * FIRST_FUNCTION * PLACES &&
      code[at - 2]?.opcode === op.globalSet &&
      code[at + 1].opcode === op.i64Store,
  );
  if (addresses.length < 2) return body;
  const base = addresses[0].operands[0] - (addresses[0].operands[0] % PLACES);
  const relative = new Set(addresses.filter(({ operands }) => operands[0] >= base));
  // The new local comes first, to have the same index in every function.
  const local = leb128(parameters);
  const declarations = new Reader(body);
  const head = [...leb128(declarations.number() + 1), 1, I64, ...body.subarray(declarations.at, code[0].start)];
  const rest = code.flatMap((instruction) => {
    const { opcode, operands, start, end } = instruction;
    if (relative.has(instruction))
      return [op.localGet, ...local, op.i64Const, ...leb128(operands[0] - base), op.i64Add];
    if (usesLocal(instruction) && operands[0] >= parameters) return [opcode, ...leb128(operands[0] + 1)];
    return [...body.subarray(start, end)];
  });
  return Uint8Array.from([...head, op.i64Const, ...leb128(base), op.localSet, ...local, ...rest]);
}
