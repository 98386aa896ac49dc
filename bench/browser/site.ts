import { readFileSync } from 'node:fs';
import { buildSync } from 'esbuild';
import type { Browser, Page } from 'playwright-core';
import { BINARY } from '../harness/processes.js';
import { type Server, type StaticFile, serve } from '../harness/server.js';
import type { Workload } from '../workloads/workload.js';

const PAGES = [
  'engine',
  'react',
  'vue',
  'vue2',
  'tanstack',
  'assistant-ui',
  'assistant-ui-virtual',
  'floor',
  'threads',
  'scenes-react',
  'scenes-vue',
] as const;

export type PageName = (typeof PAGES)[number];

/** The footer is the only scroll anchor, so a page that shows its end goes on showing it. */
const STYLE = `body { margin: 0 }
main { overflow-anchor: none }
footer { height: 1px }
article { white-space: pre-wrap; contain: content; padding: 8px }
.skipping article { content-visibility: auto; contain-intrinsic-block-size: auto 80px }`;

/** Empty, so that a first paint shows that the script has rendered. */
const html = (name: PageName, bodyClass = ''): string =>
  `<!doctype html><meta charset="utf-8"><style>${STYLE}</style>
<body class="${bodyClass}"><main></main><footer></footer><script type="module" src="/${name}.js"></script>`;

const bundles = new Map<PageName, Uint8Array>();

export function bundle(name: PageName): Uint8Array {
  const known = bundles.get(name);
  if (known) return known;
  const { outputFiles } = buildSync({
    entryPoints: [`./browser/pages/${name}`],
    bundle: true,
    minify: true,
    format: 'esm',
    conditions: ['production', 'module'],
    define: {
      'process.env.NODE_ENV': '"production"',
      __VUE_OPTIONS_API__: 'true',
      __VUE_PROD_DEVTOOLS__: 'false',
      __VUE_PROD_HYDRATION_MISMATCH_DETAILS__: 'false',
    },
    write: false,
  });
  bundles.set(name, outputFiles[0].contents);
  return outputFiles[0].contents;
}

/** Serves production builds of the pages, with the workload as their history and their agent. */
export function serveSite(work: Workload, paceMs: number, others: Record<string, StaticFile> = {}): Promise<Server> {
  const files: Record<string, StaticFile> = {
    '/agui.wasm': { type: 'application/wasm', body: readFileSync(BINARY) },
    '/history.json': { type: 'application/json', body: JSON.stringify(work.history) },
  };
  for (const name of PAGES) {
    files[`/${name}`] = { type: 'text/html', body: html(name) };
    files[`/${name}?skipping`] = { type: 'text/html', body: html(name, 'skipping') };
    files[`/${name}.js`] = { type: 'text/javascript', body: bundle(name) };
  }
  return serve(work, paceMs, { ...files, ...others });
}

/** Lends a page with a process and caches of its own. An uncaught error in it fails the use. */
export async function withPage<Result>(browser: Browser, use: (page: Page) => Promise<Result>): Promise<Result> {
  const page = await browser.newPage();
  try {
    return await Promise.race([use(page), new Promise<never>((_, reject) => page.on('pageerror', reject))]);
  } finally {
    await page.close();
  }
}

export async function slowDown(page: Page, rate: number): Promise<void> {
  const session = await page.context().newCDPSession(page);
  await session.send('Emulation.setCPUThrottlingRate', { rate });
}

/**
 * Playwright has Chromium record each request and chunk for it, on the main thread. That costs more than some clients do,
 * most of all with a long history. There is no public way to end it.
 */
export async function stopRecordingRequests(page: Page): Promise<void> {
  // biome-ignore lint/suspicious/noExplicitAny: these are Playwright's internals.
  const { delegate } = (page as any)._connection.toImpl(page);
  await delegate._mainFrameSession._client.send('Network.disable');
}
