import { spawnSync } from 'node:child_process';
import { pathToFileURL } from 'node:url';
import { buildSync } from 'esbuild';
import { tsImport } from 'tsx/esm/api';
import { outcomeOf } from '../clients/snapshot.js';
import { check } from '../harness/check.js';
import { MINIPROGRAM } from '../harness/processes.js';
import { toChunks } from '../workloads/network.js';
import type { Workload } from '../workloads/workload.js';
import type { JscJob, JscReport } from './in-jsc.js';

export const hasJsc = (): boolean => !spawnSync('jsc', ['-e', '0']).error;

/** Runs a script of this folder in a new jsc with no JIT, and returns the JSON that it prints. */
export async function underJsc<Report>(script: string, files: Record<string, string | Uint8Array>): Promise<Report> {
  // Not bundled, as it finds its host script beside itself.
  const runner: typeof import('../../e2e/miniprogram/support/jsc.js') = await tsImport(
    pathToFileURL('../e2e/miniprogram/support/jsc.ts').href,
    import.meta.url,
  );
  const bundle = buildSync({
    entryPoints: [`miniprogram/${script}.ts`],
    bundle: true,
    external: ['agui-wasm/miniprogram'],
    write: false,
  });
  return JSON.parse(runner.runUnderJsc({ folder: MINIPROGRAM, script: bundle.outputFiles[0].text, files }));
}

export async function turnsUnderJsc(work: Workload, turns: number): Promise<JscReport> {
  const chunks = toChunks(work);
  const job: JscJob = { history: work.history, chunkSizes: chunks.map(({ length }) => length), turns };
  const report = await underJsc<JscReport>('in-jsc', { 'job.json': JSON.stringify(job), body: Buffer.concat(chunks) });
  for (const { state } of report.turns) check('jsc', outcomeOf(state), work);
  return report;
}
