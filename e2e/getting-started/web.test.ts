import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it, onTestFinished } from 'vitest';
import { launchChromium } from '../../js/test/support/chromium.js';
import { run } from '../bundlers/support/commands.js';
import { openSection } from './reader.js';
import { tryChat, tryThreads, tryTools } from './visits.js';

const TYPE_CHECK = [
  resolve('node_modules/.bin/tsc'),
  ...'--noEmit --strict --jsx react-jsx --target es2022 --module preserve main.tsx'.split(' '),
];

it.each(['React', 'Vue 3'])('%s, word for word', async (title) => {
  const { folder, step } = openSection(title);
  const browser = await launchChromium();
  onTestFinished(() => browser.close());
  const complaints = [];
  let address;

  for (const [index, visit] of [tryChat, tryTools, tryThreads].entries()) {
    address = (await step(index + 1)) ?? address;
    if (title === 'React') await run(folder, TYPE_CHECK);
    // Vite hears of the edits from the file system, and finds the new imports at the first visit.
    const page = await browser.newPage();
    await page.goto(address, { waitUntil: 'networkidle' });
    await page.reload({ waitUntil: 'networkidle' });
    page.on('pageerror', (error) => complaints.push(error.message));
    page.on('console', (message) => /warn|error/.test(message.type()) && complaints.push(message.text()));
    const press = (name) => page.getByRole('button', { name, exact: true }).click();
    await visit({
      press,
      text: () => page.textContent('#root'),
      async say(input) {
        await page.getByLabel('Message').fill(input);
        await press('Send');
      },
      async restart() {
        await sleep(1000); // The page gives no sign that it has stored the thread.
        await page.reload();
      },
    });
    await page.close();
  }
  // Vite 404s the icon, and one request meets the agent that has ended.
  expect(complaints.filter((text) => !text.startsWith('Failed to load resource'))).toEqual([]);
});
