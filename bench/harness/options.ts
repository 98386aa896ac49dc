import { parseArgs } from 'node:util';
import { namesOf, OPERATIONS, WORKLOADS } from '../workloads/index.js';
import { WHOLE } from '../workloads/whole.js';

export const SECTIONS = [
  'peers',
  'width',
  'scaling',
  'growth',
  'limits',
  'conversation',
  'size',
  'browser',
  'storage',
  'miniprogram',
  'go',
] as const;

export type Section = (typeof SECTIONS)[number];

/** The sections that `--only` applies to. */
const BY_WORKLOAD: Section[] = ['peers', 'width', 'scaling', 'go'];
const WORKLOAD_NAMES: string[] = [...namesOf(WORKLOADS), ...namesOf(WHOLE), ...OPERATIONS];

const USAGE = `Usage: npm run bench -- [SECTION...] [--seed N] [--only WORKLOAD]... [--quick]
  SECTION   ${SECTIONS.join(', ')}
  WORKLOAD  ${WORKLOAD_NAMES.join(', ')}
  --quick   runs everything once and checks the results; its times mean nothing`;

interface Options {
  sections: Section[];
  seed: number;
  only: string[];
  quick: boolean;
}

function parse(): Options {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: {
      seed: { type: 'string', default: '1' },
      only: { type: 'string', multiple: true, default: [] },
      quick: { type: 'boolean', default: false },
    },
  });
  const { seed, only, quick } = values;
  if (!/^\d{1,9}$/.test(seed)) throw new Error(`--seed takes a whole number of up to nine digits, not "${seed}".`);
  requireKnown('section', positionals, SECTIONS);
  requireKnown('workload', only, WORKLOAD_NAMES);
  const implied = only.length ? BY_WORKLOAD : SECTIONS;
  const wanted: readonly string[] = positionals.length ? positionals : implied;
  return { sections: SECTIONS.filter((name) => wanted.includes(name)), seed: Number(seed), only, quick };
}

function requireKnown(kind: string, given: string[], known: readonly string[]): void {
  for (const name of given) if (!known.includes(name)) throw new Error(`There is no ${kind} "${name}".`);
}

function parseOrExit(): Options {
  try {
    return parse();
  } catch (cause) {
    console.error(`${(cause as Error).message}\n${USAGE}`);
    process.exit(2);
  }
}

export const options: Options = parseOrExit();

/** The workloads that `--only` leaves. */
export const chosen = <Name extends string>(names: readonly Name[]): Name[] =>
  names.filter((name) => !options.only.length || options.only.includes(name));
