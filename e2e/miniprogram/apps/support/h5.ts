// A build for H5, open in Chromium for the length of one test.
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer, request as forward } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import type { Browser } from 'playwright-core';
import { expect, inject, onTestFinished } from 'vitest';
import type { Chat } from './chat.js';

const TYPES = { '.html': 'text/html', '.js': 'text/javascript', '.css': 'text/css', '.wasm': 'application/wasm' };

/** Serves the files, and forwards POSTs to the agent as the example's dev server does. */
async function serve(root: string, requests: Chat['requests']): Promise<string> {
  const server = createServer(async (request, response) => {
    if (request.method !== 'POST') {
      const file = join(root, request.url === '/' ? 'index.html' : request.url);
      if (!existsSync(file)) return response.writeHead(404).end();
      return response.writeHead(200, { 'content-type': TYPES[extname(file)] }).end(readFileSync(file));
    }
    const body = await buffer(request);
    const record = { body: JSON.parse(String(body)), aborted: false };
    requests.push(record);
    const onward = forward(inject('endpoint'), { method: 'POST', headers: request.headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    );
    response.on('close', () => {
      record.aborted = !response.writableEnded;
      onward.destroy();
    });
    onward.on('error', () => response.destroy()).end(body);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** The test fails if the page throws, logs an error, or asks another host for anything. */
export async function openInChromium(browser: Browser, root: string): Promise<Chat> {
  const requests: Chat['requests'] = [];
  const origin = await serve(root, requests);
  const page = await browser.newPage({ viewport: { width: 390, height: 844 } });
  const errors: string[] = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  await page.route(
    (url) => url.origin !== origin,
    (route) => {
      errors.push(`asked for ${route.request().url()}`);
      return route.abort();
    },
  );
  onTestFinished(async () => {
    await page.close();
    expect(errors).toEqual([]);
  });
  await page.goto(origin);
  return {
    requests,
    text: async () => (await page.locator('.page:visible').last().textContent()) ?? '',
    tap: (label) => page.getByText(label, { exact: true }).click(),
    type: (text) => page.locator('input').fill(text),
    back: async () => void (await page.goBack()),
  };
}
