// The threads belong to the app, so an answer goes on, with its tools, after its page has closed.
const { AGUIPlugin, createThreads, wxStorage } = require('agui-wasm/miniprogram');
const { endpoint } = require('../config');
const { forgetDraft } = require('./drafts');
const { headers } = require('./login');
const { toolsFor } = require('./tools');

/** @type {import('agui-wasm/miniprogram').Endpoint} */
const chatEndpoint = {
  url: endpoint,
  // These use routes of examples/server. Remove them for an agent that has none.
  headers,
  connect: ({ threadId }) => ({ url: `${endpoint}/connect`, body: { threadId } }),
  cancel: ({ threadId, runId }) => ({ url: `${endpoint}/cancel`, body: { threadId, runId } }),
};

const threads = createThreads({
  api: { chatEndpoint },
  plugins: [new AGUIPlugin({ autoContinue: true })],
  storage: wxStorage('example'),
});

const equipped = new WeakSet();

/** @param {string} [id] Without it, the thread is a new one. */
function openThread(id) {
  const agent = threads.open(id);
  if (!equipped.has(agent)) agent.setTools(toolsFor(agent));
  equipped.add(agent);
  return agent;
}

/** @param {string} id */
async function removeThread(id) {
  await threads.remove(id);
  forgetDraft(id);
}

module.exports = { openThread, removeThread, threads };
