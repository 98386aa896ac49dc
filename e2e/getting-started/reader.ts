// Does what docs/getting-started.md says, block by block.
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, inject } from 'vitest';
import { blocksOf, patched } from '../../scripts/markdown.js';
import { run, start } from '../bundlers/support/commands.js';

const sections = readFileSync('docs/getting-started.md', 'utf8').split(/^## /m);

const sectionOf = (title) => sections.find((section) => section.startsWith(`${title}\n`));

/** Resolves with the address of the server that the text leaves running, if it starts one. */
async function follow(folder, text, signal) {
  let address;
  for (const { language, code, file } of blocksOf(text)) {
    if (language !== 'sh') {
      const path = join(folder, file);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, language === 'diff' ? patched(readFileSync(path, 'utf8'), code) : code);
      continue;
    }
    for (const line of code.trim().split('\n')) {
      if (line.startsWith('npm ')) await run(folder, line.split(' '));
      else address = await start(folder, line.split(' '), signal);
    }
  }
  return address;
}

/** Resolves with the function that ends the agent. */
export async function startAgent() {
  const ending = new AbortController();
  const address = await follow(inject('scratch'), sectionOf('An agent to talk to'), ending.signal);
  const answers = () => fetch(address).then(Boolean, () => false);
  return async () => {
    ending.abort();
    await expect.poll(answers).toBe(false);
  };
}

/** An empty folder beside the tarball, and the section's steps to take there. */
export function openSection(title) {
  const folder = mkdtempSync(join(inject('scratch'), 'chat-'));
  const steps = sectionOf(title).split(/^### /m).slice(1);
  expect(steps).toHaveLength(3);
  return { folder, step: (number) => follow(folder, steps[number - 1]) };
}
