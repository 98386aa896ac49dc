// Fails when a download outgrows its budget.
import { readFileSync } from 'node:fs';
import { brotliCompressSync } from 'node:zlib';
import { BUDGET, driverCode, firstPaintCode } from './first-paint.js';

function check(name: string, bytes: Uint8Array, limit: number): void {
  const size = brotliCompressSync(bytes).length;
  console.log(`${name}: ${size} bytes after brotli, ${size > limit ? 'OVER' : 'within'} the budget of ${limit}`);
  if (size > limit) process.exitCode = 1;
}

check('useAgent for React', firstPaintCode("export { useAgent } from 'agui-wasm/react';"), BUDGET.useAgent);
check('agui-wasm/react', firstPaintCode("export * from 'agui-wasm/react';"), BUDGET.react);
check('the driver', driverCode(), BUDGET.driver);
check('agui.wasm', readFileSync('dist/agui.wasm'), BUDGET.binary);
