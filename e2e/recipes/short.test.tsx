// @vitest-environment jsdom
import { act, cleanup, render, screen } from '@testing-library/react';
import { createAgent } from 'agui-wasm';
import { useAgent } from 'agui-wasm/react';
import { memoryStorage } from 'agui-wasm/storage';
import { createScript, custom, httpError, pause, toolCall, toolResult } from 'agui-wasm/testing';
import { afterEach, expect, it, vi } from 'vitest';
import { Answer, plugins } from './citations.js';
import { openThread } from './kept-history.js';
import { POST } from './next-route.js';
import { threadsOf } from './sign-in.js';
import { Forecasts } from './tool-card.js';
import { trace } from './trace.js';

afterEach(() => {
  cleanup();
  vi.unstubAllGlobals();
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

it('refreshes a token after a 401, and stores none', async () => {
  const script = createScript(httpError(401), 'Hello');
  vi.stubGlobal('fetch', script.fetch);
  const storage = memoryStorage();
  const threads = threadsOf({ id: '1', getToken: async (refresh) => (refresh ? 'fresh' : 'stale') }, storage);
  expect(await threads.open('t').send({ input: 'Hi' })).toBe('success');
  expect(script.requests.map(({ headers }) => new Headers(headers).get('authorization'))).toEqual([
    'Bearer stale',
    'Bearer fresh',
  ]);
  await threads.flush();
  const stored = JSON.stringify(await storage.read('t', 0));
  expect(stored).toContain('Hello');
  expect(stored).not.toContain('Bearer');
  threads.dispose();
});

it('loads the history of a server, and sends it only what is new', async () => {
  const script = createScript('Again');
  const messages = [
    { id: 'u', role: 'user', content: 'Hi' },
    { id: 'a', role: 'assistant', content: 'Hello' },
  ];
  vi.stubGlobal('fetch', async (url, init) =>
    url === '/agent/history' ? Response.json({ messages }) : script.fetch(url, init),
  );
  const agent = await openThread('t');
  await agent.send({ input: 'More' });
  expect(agent.getState().messages.map(({ content }) => content)).toEqual(['Hi', 'Hello', 'More', 'Again']);
  expect(script.requests[0].body).toMatchObject({ threadId: 't', messages: [{ content: 'More' }] });
});

it('shows a call in its card, before and after its result', async () => {
  const script = createScript([
    toolCall('weather', { city: 'Oslo' }, { id: 'c' }),
    pause(),
    toolResult('c', { celsius: 4 }),
  ]);
  const agent = createAgent({ api: { chatEndpoint: script.endpoint } });
  const Chat = () => <Forecasts agent={useAgent(agent)} />;
  render(<Chat />);
  act(() => void agent.send({ input: 'Oslo?' }));
  await act(() => script.request(0));
  await screen.findByText('Looking up Oslo…');
  await act(script.step);
  await screen.findByText('Oslo: 4 °C');
});

it('links a citation only to the web', async () => {
  const cite = (title, url) => custom('citation', { title, url });
  const script = createScript(['See', cite('Good', 'https://example.com/'), cite('Odd', 'data:text/html,x')]);
  const agent = createAgent({ api: { chatEndpoint: script.endpoint }, plugins });
  await agent.send({ input: 'Why?' });
  render(<Answer message={agent.getState().messages[1]} />);
  expect(['Good', 'Odd'].map((title) => screen.getByText(title).getAttribute('href'))).toEqual([
    'https://example.com/',
    null,
  ]);
});

it('passes a run through a route that adds the key', async () => {
  const script = createScript(httpError(403, 'Not yours'), 'Hello');
  vi.stubGlobal('fetch', script.fetch);
  vi.stubEnv('AGENT_URL', '/upstream');
  vi.stubEnv('AGENT_KEY', 'key');
  const viaRoute = (url, { method, body }) => POST(new Request(`http://localhost${url}`, { method, body }));
  const agent = createAgent({ api: { chatEndpoint: { url: '/agent', fetch: viaRoute } } });
  await agent.send({ input: 'Hi' });
  expect(agent.getState().error).toMatchObject({ status: 403, body: 'Not yours' });
  await agent.retry();
  expect(agent.getState().messages[1].content).toBe('Hello');
  expect(new Headers(script.requests[1].headers).get('authorization')).toBe('Bearer key');
});

it('traces a faulty stream: a warning by default, and an error in strict mode', async () => {
  const headless = { type: 'TEXT_MESSAGE_CONTENT', messageId: 'm', delta: 'Hello' };
  vi.stubGlobal('fetch', createScript(headless, headless).fetch);
  const [log, warn, error] = ['log', 'warn', 'error'].map((name) => vi.spyOn(console, name).mockReturnValue());
  await trace('/agent', 'Hi');
  expect(log).toHaveBeenCalledWith(headless);
  expect(warn).toHaveBeenCalledWith(expect.stringContaining('TEXT_MESSAGE_CONTENT'));
  expect(error).not.toHaveBeenCalled();
  await trace('/agent', 'Hi', true);
  expect(error).toHaveBeenCalledWith(expect.objectContaining({ kind: 'protocol' }));
});
