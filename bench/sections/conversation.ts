import type { Browser } from 'playwright-core';
import { launchChromium } from '../../js/test/support/chromium.js';
import { type PageName, serveSite, withPage } from '../browser/site.js';
import { type Job, SCENES } from '../conversation/scenes.js';
import { options } from '../harness/options.js';
import { figure, printTable } from '../harness/report.js';
import { median } from '../harness/timing.js';
import { hasJsc, underJsc } from '../miniprogram/jsc.js';
import { LARGE, namesOf, workload } from '../workloads/index.js';

const inPage = (browser: Browser, origin: string, name: PageName, job: Job): Promise<number[]> =>
  withPage(browser, async (page) => {
    await page.goto(`${origin}/${name}`);
    await page.waitForFunction(() => 'playScene' in globalThis);
    return page.evaluate((given) => playScene(given), job);
  });

export async function run(): Promise<void> {
  const browser = await launchChromium();
  const { origin, close } = await serveSite(workload('short-turn', options.seed), 0);
  const rows: string[][] = [];
  try {
    for (const name of namesOf(SCENES)) {
      const { size: large, unit } = SCENES[name];
      for (const size of options.quick ? [large / LARGE] : [large / LARGE, large]) {
        const job = { name, size, seed: options.seed, runs: options.quick ? 1 : 5 };
        const times = [
          await inPage(browser, origin, 'scenes-react', job),
          await inPage(browser, origin, 'scenes-vue', job),
          hasJsc() ? await underJsc<number[]>('scenes-in-jsc', { 'job.json': JSON.stringify(job) }) : [],
        ];
        rows.push([name, `${figure(size)} ${unit}`, ...times.map((each) => figure(median(each)))]);
      }
    }
  } finally {
    close();
    await browser.close();
  }
  printTable(
    'Branches, stored threads, connect and decode',
    'Median milliseconds until the result shows, with no network. React and Vue 3 draw `<Messages>` in Chromium, layout ' +
      'included, and store in IndexedDB. The mini-program runs under `jsc --useJIT=0`, which is not a phone, until ' +
      '`this.data` has it. Its storage is a stand-in, and the pauses between calls of `setData` are left out.',
    ['Action', 'Size', 'React', 'Vue 3', 'Mini-program'],
    rows,
  );
}
