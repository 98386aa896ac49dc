// Turns the Go linker's output into WebAssembly 1.0 with no i64 at the boundary.
import { readFileSync } from 'node:fs';
import binaryen from 'binaryen';
import { relativeAddresses } from './addresses.js';
import { directJumps } from './jumps.js';
import { PAGE_SIZE, rewriteSections } from './sections.js';
import { thinSymbols } from './symbols.js';

// Enough for Go's heap to reach its first collection. An ordinary chat then
// never grows the memory, which has not been proven to work in WeChat on iOS.
const MEMORY_SIZE = 16 * 1024 * 1024;

export interface PostlinkOptions {
  /** Keep line numbers, and the section that names WebAssembly functions. */
  debug: boolean;
}

export function postlink(linked: Uint8Array, { debug }: PostlinkOptions): Uint8Array {
  binaryen.setDebugInfo(debug);
  const { BulkMemory, BulkMemoryOpt, SignExt, NontrappingFPToInt, MVP } = binaryen.Features;
  const module = binaryen.readBinary(
    rewriteSections(linked, MEMORY_SIZE, { data: debug ? undefined : thinSymbols, code: directJumps }),
  );
  module.setFeatures(BulkMemory | BulkMemoryOpt | SignExt | NontrappingFPToInt);
  module.runPasses(['llvm-memory-copy-fill-lowering', 'signext-lowering', 'llvm-nontrapping-fptoint-lowering']);
  replaceMemoryHelpers(module);
  growAhead(module);
  module.runPasses(['legalize-js-interface', 'strip-producers']);
  module.setFeatures(MVP);
  binaryen.setOptimizeLevel(2);
  binaryen.setShrinkLevel(0);
  // Go checks for nil itself and keeps nothing in the first page, so offsets can be folded into loads.
  binaryen.setLowMemoryUnused(true);
  // These two make like code unlike, and so the download larger.
  for (const pass of ['remove-unused-brs', 'inlining-optimizing']) binaryen.addPassToSkip(pass);
  module.optimize();
  if (!module.validate()) throw new Error('The result is not valid WebAssembly 1.0.');
  // The optimiser has split the data again.
  return rewriteSections(module.emitBinary(), MEMORY_SIZE, { code: relativeAddresses });
}

// Binaryen's typings leave out what edits an expression.
const { Block, MemoryGrow, Store } = binaryen as unknown as {
  Block: { getChildren(block: number): number[] };
  MemoryGrow: { getDelta(grow: number): number };
  Store: { getValue(store: number): number; setValue(store: number, value: number): void };
};

/** Sends the one `memory.grow` of a Go program, whose result it stores, through the helper. */
function growAhead(module: binaryen.Module): void {
  module.addGlobal('asked', binaryen.i32, true, module.i32.const(MEMORY_SIZE / PAGE_SIZE));
  const { body } = binaryen.getFunctionInfo(module.getFunction('runtime.growMemory'));
  const grows = (statement: number): boolean =>
    binaryen.getExpressionId(statement) === binaryen.StoreId &&
    binaryen.getExpressionId(Store.getValue(statement)) === binaryen.MemoryGrowId;
  const store = Block.getChildren(body).find(grows);
  if (!store) throw new Error("Go's memory.grow is not where it was expected.");
  const pages = MemoryGrow.getDelta(Store.getValue(store));
  Store.setValue(store, module.call('__memory_grow', [pages], binaryen.i32));
}

function replaceMemoryHelpers(module: binaryen.Module): void {
  const helpers = binaryen.parseText(readFileSync(new URL('memory.wat', import.meta.url), 'utf8'));
  for (let i = 0; i < helpers.getNumFunctions(); i++) {
    const { name, params, results, vars, body } = binaryen.getFunctionInfo(helpers.getFunctionByIndex(i));
    if (module.getFunction(name)) module.removeFunction(name);
    module.addFunction(name, params, results, vars, module.copyExpression(body));
  }
}
