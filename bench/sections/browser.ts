import type { Browser } from 'playwright-core';
import { launchChromium } from '../../js/test/support/chromium.js';
import { compareColdPages } from '../browser/cold-page.js';
import { engineStart, firstPaint } from '../browser/measure.js';
import { serveSite, withPage } from '../browser/site.js';
import { compareStreaming, OUR_APPS } from '../browser/streaming.js';
import { options } from '../harness/options.js';
import { figure, printTable, target } from '../harness/report.js';
import { sample } from '../harness/timing.js';
import { workload } from '../workloads/index.js';

const MAX_START_MS = 50;
const SLOWDOWNS = [1, 4];

const speed = (rate: number): string => (rate === 1 ? 'normal' : `slowed ${rate}x`);

async function starting(browser: Browser): Promise<void> {
  const work = workload('short-turn', options.seed);
  const { origin, close } = await serveSite(work, 0);
  const rows: string[][] = [];
  try {
    for (const rate of SLOWDOWNS) {
      const { ms } = await sample(5, () =>
        withPage(browser, (page) => engineStart(page, `${origin}/engine`, work, rate)),
      );
      const verdict = rate === 1 ? target(`at most ${MAX_START_MS}`, ms <= MAX_START_MS) : '';
      rows.push([`Engine start with the bytes at hand, CPU ${speed(rate)}`, figure(ms), verdict]);
    }
    for (const { name, label } of OUR_APPS) {
      const ms = await withPage(browser, (page) => firstPaint(page, `${origin}/${name}`, work));
      rows.push([`First paint with the binary held back, ${label}`, figure(ms), 'shows the history']);
    }
  } finally {
    close();
  }
  printTable(
    'Starting in a browser',
    `Milliseconds in Chromium ${browser.version()}, each time in a new page with empty caches. The start is a median ` +
      'from `configureWasm` to `ready`. Slowing the CPU holds back the main thread alone.',
    ['Measure', 'Time', 'Target'],
    rows,
  );
}

export async function run(): Promise<void> {
  const browser = await launchChromium();
  try {
    await starting(browser);
    await compareColdPages(browser);
    await compareStreaming(browser);
  } finally {
    await browser.close();
  }
}
