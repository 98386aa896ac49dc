// The instructions of a function's body.
import { Reader } from './encoding.js';

export const op = {
  block: 0x02,
  loop: 0x03,
  if: 0x04,
  end: 0x0b,
  br: 0x0c,
  brIf: 0x0d,
  brTable: 0x0e,
  return: 0x0f,
  call: 0x10,
  callIndirect: 0x11,
  localGet: 0x20,
  localSet: 0x21,
  localTee: 0x22,
  globalGet: 0x23,
  globalSet: 0x24,
  i64Store: 0x37,
  i32Const: 0x41,
  i64Const: 0x42,
  i32Sub: 0x6b,
  i64Add: 0x7c,
} as const;

/** Where Go keeps its stack pointer, and each function its copy. */
export const SP = { global: 0, local: 1 } as const;

/** The type of a block that gives nothing. */
export const NO_RESULT = 0x40;

export interface Instruction {
  opcode: number;
  operands: number[];
  start: number;
  end: number;
}

function operandCount(opcode: number, reader: Reader): number {
  if (opcode === op.brTable) return reader.number() + 1;
  if (opcode === 0xfc) return { 10: 2, 11: 1 }[reader.number()] ?? 0; // memory.copy and memory.fill
  if (opcode === op.callIndirect || (opcode >= 0x28 && opcode <= 0x3e)) return 2; // loads and stores
  if (opcode === 0x43 || opcode === 0x44) reader.at += opcode === 0x43 ? 4 : 8; // floats
  const one = [op.block, op.loop, op.if, op.br, op.brIf, op.call, 0x20, 0x21, 0x22, 0x23, 0x24, 0x3f, 0x40, 0x41, 0x42];
  return one.includes(opcode) ? 1 : 0;
}

export function decode(body: Uint8Array): Instruction[] {
  const reader = new Reader(body);
  for (let numbers = 2 * reader.number(); numbers > 0; numbers--) reader.number(); // the locals
  const instructions: Instruction[] = [];
  while (reader.at < body.length) {
    const start = reader.at++;
    const operands: number[] = [];
    for (let count = operandCount(body[start], reader); count > 0; count--) operands.push(reader.number());
    instructions.push({ opcode: body[start], operands, start, end: reader.at });
  }
  return instructions;
}

export const is = (instruction: Instruction | undefined, opcode: number, operand: number): boolean =>
  instruction?.opcode === opcode && instruction.operands[0] === operand;
