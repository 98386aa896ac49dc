// What the page says to try after each step. `chat` is a browser or a stand-in for WeChat.
import { expect } from 'vitest';
import { startAgent } from './reader.js';

const shows = (chat, text) => expect.poll(() => chat.text()).toContain(text);

async function rests(chat, text) {
  await shows(chat, text);
  await expect.poll(() => chat.text()).not.toContain('Stop');
}

export async function tryChat(chat) {
  const endAgent = await startAgent();
  await chat.say(`${'la '.repeat(200)}end`);
  await shows(chat, 'The user said: la la');
  await chat.press('Stop');
  await rests(chat, 'Retry');
  expect((await chat.text()).match(/la end/g)).toHaveLength(1);

  await endAgent();
  await chat.say('Anyone there?');
  await rests(chat, 'The request failed');
  expect(await chat.text()).toContain('Anyone there?');
  await startAgent();
  await chat.press('Retry');
  await rests(chat, 'The user said: Anyone there?');
  expect(await chat.text()).not.toContain('The request failed');
}

export async function tryTools(chat) {
  await chat.say('get_year');
  await rests(chat, `The tool said: ${new Date().getFullYear()}`);
  await chat.say('empty_cart');
  await chat.press('Refuse');
  await rests(chat, 'declined');
  await chat.say('empty_cart');
  await rests(chat, 'Allow');
  expect(await chat.text()).not.toContain('The cart is empty.');
  await chat.press('Allow');
  await rests(chat, 'The tool said: The cart is empty.');
}

export async function tryThreads(chat) {
  await chat.say('Hello');
  await rests(chat, 'The user said: Hello');
  await chat.press('New thread');
  await expect.poll(() => chat.text()).not.toContain('The user said');
  await chat.say('empty_cart');
  await rests(chat, 'Allow');

  await chat.restart();
  await chat.press('empty_cart');
  await chat.press('Allow');
  await rests(chat, 'The tool said: The cart is empty.');
  await chat.press('Hello');
  await rests(chat, 'The user said: Hello');
  expect(await chat.text()).not.toContain('The cart is empty.');
}
