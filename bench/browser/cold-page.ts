// How long someone waits for the first token who asks at once, on a first visit over a slow link.
import { readFileSync } from 'node:fs';
import { brotliCompressSync } from 'node:zlib';
import type { Browser, Page } from 'playwright-core';
import { options } from '../harness/options.js';
import { BINARY } from '../harness/processes.js';
import { figure, printTable } from '../harness/report.js';
import type { StaticFile } from '../harness/server.js';
import { sample } from '../harness/timing.js';
import { workload } from '../workloads/index.js';
import { bundle, type PageName, serveSite, withPage } from './site.js';

interface Link {
  megabits: number;
  latency: number;
}

const LINKS: Link[] = [
  { megabits: 1.6, latency: 150 },
  { megabits: 10, latency: 40 },
];

const APPS: [PageName, string][] = [
  ['react', 'agui-wasm/react'],
  ['tanstack', '@tanstack/ai-react'],
  ['assistant-ui', '@assistant-ui/react'],
];

const compressed = (type: string, bytes: Uint8Array): StaticFile => ({
  type,
  encoding: 'br',
  body: brotliCompressSync(bytes),
});

/** `rows` is how many messages there are with the answer. */
async function firstToken(
  page: Page,
  url: string,
  link: Link,
  rows: number,
): Promise<Record<'paint' | 'token', number>> {
  const session = await page.context().newCDPSession(page);
  const throughput = (link.megabits * 1e6) / 8;
  await session.send('Network.enable');
  await session.send('Network.emulateNetworkConditions', {
    offline: false,
    latency: link.latency,
    downloadThroughput: throughput,
    uploadThroughput: throughput,
  });
  await page.goto(url, { waitUntil: 'commit' });
  return page.evaluate(async (count) => {
    const until = async (holds: () => unknown): Promise<number> => {
      while (!holds()) await new Promise(requestAnimationFrame);
      return performance.now();
    };
    const paint = await until(() => document.querySelector('article'));
    await until(() => chat.send);
    void chat.send?.();
    return { paint, token: await until(() => document.querySelectorAll('article')[count - 1]?.textContent) };
  }, rows);
}

export async function compareColdPages(browser: Browser): Promise<void> {
  const work = workload('short-turn', options.seed);
  const files = { '/agui.wasm': compressed('application/wasm', readFileSync(BINARY)) };
  for (const [name] of APPS) Object.assign(files, { [`/${name}.js`]: compressed('text/javascript', bundle(name)) });
  const { origin, close } = await serveSite(work, 10, files);
  const links = options.quick ? LINKS.slice(1) : LINKS;
  const rows: string[][] = [];
  try {
    for (const [name, label] of APPS) {
      const cells = [label];
      for (const link of links) {
        const { paint, token } = await sample(3, () =>
          withPage(browser, (page) => firstToken(page, `${origin}/${name}`, link, work.history.length + 2)),
        );
        cells.push(figure(paint), figure(token));
      }
      rows.push(cells);
    }
  } finally {
    close();
  }
  printTable(
    'The first token on a cold page',
    "Median milliseconds from the navigation until the history shows, and until the answer's first token does, for a " +
      "question that is sent as early as it can be. Chromium's throttling plays the link, and everything comes in " +
      'brotli. Each page is one bundle with React.',
    ['App', ...links.flatMap(({ megabits, latency }) => [`History, ${megabits} Mbit/s and ${latency} ms`, 'Token'])],
    rows,
  );
}
