import assert from 'node:assert/strict';
import type { Outcome, Workload } from '../workloads/workload.js';

/** Throws unless the outcome is what the workload must give. */
export function check(
  who: string,
  outcome: Outcome,
  { expect, incidentalState, attachment, earlierFile }: Workload,
): void {
  for (const key of Object.keys(expect) as (keyof Outcome)[]) {
    assert.deepEqual(outcome[key], expect[key], `${who}: wrong ${key}`);
  }
  if (incidentalState && 'state' in outcome) assert.deepEqual(outcome.state, incidentalState, `${who}: wrong state`);
  const file = attachment ?? earlierFile;
  if (file) assert.ok(String(outcome.request).includes(file), `${who}: the file was not sent`);
}
