// Thins out the function table that Go's linker puts in the data (runtime/symtab.go).
//
// The collector needs each function's frame sizes and stack maps, and a stack trace its name.
// File names, line numbers and the like are a fifth of the download, and only make traces prettier.

const HEADER = Buffer.from([0xf1, 0xff, 0xff, 0xff, 0, 0, 1, 8]);

// Positions of 8-byte words in runtime.pcHeader and runtime.moduledata.
const header = { functions: 1, names: 4, units: 5, pcTables: 7, records: 8 };
const moduleData = { buckets: 19, minPC: 20, maxPC: 21, funcData: 40 };

// Byte offsets in runtime._func.
const record = {
  name: 4,
  frameSizes: 16,
  files: 20,
  lines: 24,
  pcDataCount: 28,
  unit: 32,
  startLine: 36,
  funcID: 40,
  funcDataCount: 43,
  size: 44,
};

// From internal/abi. The PC data are UnsafePoint (WebAssembly has no preemption), ArgLiveIndex and InlTreeIndex,
// and the function data ArgInfo, ArgLiveInfo and InlTree.
const UNUSED = { pcData: [0, 3, 2], funcData: [5, 6, 3] };
// `recover` passes over a wrapper, but not over what has been inlined into one.
const UNUSED_IN_WRAPPER = { pcData: [0, 3], funcData: [5, 6] };
const WRAPPER = 23;
const NO_FUNC_DATA = 0xffffffff;

const BUCKET_SPAN = 4096;
const BUCKET_SIZE = 20;
// A bucket only says where the search for a function starts. Starting a little early compresses far better.
const BUCKET_STEP = 16;

/** Edits `data`, which is loaded at `address`, in place. */
export function thinSymbols(data: Buffer, address: number): void {
  const start = data.indexOf(HEADER);
  if (start < 0) throw new Error("Go's function table is not where it was expected.");
  const word = (base: number, index: number): number => Number(data.readBigUInt64LE(base + 8 * index));
  // runtime.moduledata starts with pointers to the header and to the names.
  const pointers = BigUint64Array.of(BigInt(address + start), BigInt(address + start + word(start, header.names)));
  const module = data.indexOf(Buffer.from(pointers.buffer));
  if (module < 0) throw new Error("Go's module data is not where it was expected.");
  const pcTables = start + word(start, header.pcTables);
  const records = start + word(start, header.records);

  const tables = new PCTables(data.subarray(pcTables, records));
  const funcDataInUse = new Map<number, boolean>();
  const names = data.subarray(start + word(start, header.names), start + word(start, header.units));
  const allNames = Buffer.from(names);
  names.fill(0);
  for (let i = 0; i < word(start, header.functions); i++) {
    const bytes = data.subarray(records + data.readUInt32LE(records + 8 * i + 4));
    thinRecord(bytes, tables, funcDataInUse);
    // The other names are those of inlined functions.
    const name = bytes.readUInt32LE(record.name);
    allNames.copy(names, name, name, allNames.indexOf(0, name));
  }
  data.fill(0, start + word(start, header.units), records);
  tables.kept().copy(data, pcTables);

  const funcData = word(module, moduleData.funcData) - address;
  const offsets = [...funcDataInUse.keys()].sort((a, b) => a - b);
  for (let i = 0; i + 1 < offsets.length; i++) {
    if (!funcDataInUse.get(offsets[i])) data.fill(0, funcData + offsets[i], funcData + offsets[i + 1]);
  }

  const buckets = word(module, moduleData.buckets) - address;
  const count = Math.floor((word(module, moduleData.maxPC) - word(module, moduleData.minPC)) / BUCKET_SPAN);
  for (let at = buckets; at < buckets + count * BUCKET_SIZE; at += BUCKET_SIZE) {
    const first = data.readUInt32LE(at);
    data.fill(0, at, at + BUCKET_SIZE).writeUInt32LE(first - (first % BUCKET_STEP), at);
  }
}

function thinRecord(bytes: Buffer, tables: PCTables, funcDataInUse: Map<number, boolean>): void {
  const unused = bytes[record.funcID] === WRAPPER ? UNUSED_IN_WRAPPER : UNUSED;
  const keepTable = (at: number, keep: boolean): void => {
    bytes.writeUInt32LE(keep ? tables.keep(bytes.readUInt32LE(at)) : 0, at);
  };
  keepTable(record.frameSizes, true);
  for (const field of [record.files, record.lines, record.unit, record.startLine]) bytes.writeUInt32LE(0, field);
  const pcDataCount = bytes.readUInt32LE(record.pcDataCount);
  for (let kind = 0; kind < pcDataCount; kind++) keepTable(record.size + 4 * kind, !unused.pcData.includes(kind));
  for (let kind = 0; kind < bytes[record.funcDataCount]; kind++) {
    const at = record.size + 4 * (pcDataCount + kind);
    const offset = bytes.readUInt32LE(at);
    if (offset === NO_FUNC_DATA) continue;
    const used = !unused.funcData.includes(kind);
    funcDataInUse.set(offset, used || funcDataInUse.get(offset) === true);
    if (!used) bytes.writeUInt32LE(NO_FUNC_DATA, at);
  }
}

/**
 * Packs the tables that are kept. Offset 0 means no table.
 * A table is pairs of varints, value and PC steps, and ends at a zero once the PC has advanced.
 */
class PCTables {
  private readonly source: Buffer;
  private readonly pieces: Buffer[] = [Buffer.alloc(1)];
  private readonly moved = new Map<number, number>([[0, 0]]);
  private size = 1;

  constructor(source: Buffer) {
    this.source = Buffer.from(source);
  }

  /** Returns the table's new offset. */
  keep(offset: number): number {
    if (!this.moved.has(offset)) {
      let end = offset;
      for (let advanced = false; !advanced || this.source[end] !== 0; ) {
        end = this.skipVarint(end);
        advanced ||= this.source[end] !== 0;
        end = this.skipVarint(end);
      }
      this.moved.set(offset, this.size);
      this.pieces.push(this.source.subarray(offset, end + 1));
      this.size += end + 1 - offset;
    }
    return this.moved.get(offset) as number;
  }

  private skipVarint(at: number): number {
    return this.source[at] < 128 ? at + 1 : this.skipVarint(at + 1);
  }

  kept(): Buffer {
    return Buffer.concat(this.pieces);
  }
}
