// Edits to the binary's sections that Binaryen has no pass for.
import { leb128, Reader } from './encoding.js';

const TYPE_SECTION = 1;
const FUNCTION_SECTION = 3;
const MEMORY_SECTION = 5;
const CODE_SECTION = 10;
const DATA_SECTION = 11;
const DATA_COUNT_SECTION = 12;
const HEADER_SIZE = 8;
const I32_CONST = 0x41;
const END = 0x0b;
export const PAGE_SIZE = 64 * 1024;

export interface Edits {
  /** Changes the initial memory, which is loaded at `address`, in place. */
  data?(data: Buffer, address: number): void;
  /** Returns a function's new body. */
  code?(body: Uint8Array, parameters: number): Uint8Array;
}

function listOf<Item>(section: Uint8Array, read: (reader: Reader, index: number) => Item): Item[] {
  const reader = new Reader(section);
  return Array.from({ length: reader.number() }, (_, index) => read(reader, index));
}

function parameterCount(type: Reader): number {
  type.at++;
  const [parameters] = [type.block(), type.block()];
  return parameters.length;
}

function editBodies(section: Uint8Array, parameters: number[], edit: NonNullable<Edits['code']>): Uint8Array {
  const bodies = listOf(section, (reader, index) => edit(reader.block(), parameters[index]));
  const sized = bodies.flatMap((body) => [Uint8Array.from(leb128(body.length)), body]);
  return Buffer.concat([Uint8Array.from(leb128(bodies.length)), ...sized]);
}

/** Go leaves out runs of zeros, which makes tens of thousands of segments. One flat segment compresses better. */
function mergeSegments(section: Uint8Array, edit: Edits['data']): Uint8Array {
  const segments = listOf(section, (reader) => {
    if (reader.number() !== 0 || reader.number() !== I32_CONST) throw new Error('Expected an active data segment.');
    const offset = reader.number();
    reader.at++;
    return { offset, bytes: reader.block() };
  });
  const start = segments.reduce((least, { offset }) => Math.min(least, offset), Infinity);
  const end = segments.reduce((most, { offset, bytes }) => Math.max(most, offset + bytes.length), 0);
  const flat = Buffer.alloc(end - start);
  for (const { offset, bytes } of segments) flat.set(bytes, offset - start);
  edit?.(flat, start);
  return Buffer.concat([Uint8Array.of(1, 0, I32_CONST, ...leb128(start), END, ...leb128(flat.length)), flat]);
}

/** Returns the binary with one data segment, and a memory that starts at `memorySize` bytes. */
export function rewriteSections(binary: Uint8Array, memorySize: number, edits: Edits = {}): Uint8Array {
  const reader = new Reader(binary);
  const pieces = [binary.subarray(0, HEADER_SIZE)];
  let types: number[] = [];
  let parameters: number[] = [];
  for (reader.at = HEADER_SIZE; reader.at < binary.length; ) {
    const id = reader.number();
    let section = reader.block();
    if (id === DATA_COUNT_SECTION) continue;
    if (id === TYPE_SECTION) types = listOf(section, parameterCount);
    if (id === FUNCTION_SECTION) parameters = listOf(section, (functions) => types[functions.number()]);
    if (id === DATA_SECTION) section = mergeSegments(section, edits.data);
    if (id === CODE_SECTION && edits.code) section = editBodies(section, parameters, edits.code);
    if (id === MEMORY_SECTION) section = Uint8Array.of(1, 0, ...leb128(memorySize / PAGE_SIZE));
    pieces.push(Uint8Array.of(id, ...leb128(section.length)), section);
  }
  return Buffer.concat(pieces);
}
