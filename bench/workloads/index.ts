import { FEATURES } from './features.js';
import { TARGETED } from './targeted.js';
import { seeded, type Workload } from './workload.js';

export const WORKLOADS = { ...TARGETED, ...FEATURES };

export type WorkloadName = keyof typeof WORKLOADS;

/** What is timed on a history, with no run. */
export const OPERATIONS = ['update-message', 'set-extra-info', 'set-messages', 'export', 'import'] as const;

/** The scale of the large size. */
export const LARGE = 10;

export const namesOf = <Name extends string>(table: Record<Name, unknown>): Name[] => Object.keys(table) as Name[];

export const workload = (name: WorkloadName, seed: number, scale = 1): Workload => WORKLOADS[name](seeded(seed), scale);
