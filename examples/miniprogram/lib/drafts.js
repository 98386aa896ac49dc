// What a person has typed in each thread, and not yet sent.
const KEY = 'example-drafts';

/**
 * @typedef {object} Draft
 * @property {string} text The next message.
 * @property {string} editing The id of the message that the composer shows in its place, or ''.
 * @property {Record<string, string>} edits The changed text of messages, by id.
 * @property {import('agui-wasm/miniprogram').ContentPart} [photo] It is too large to store, so a restart drops it.
 */

/** @type {Draft} */
const EMPTY = { text: '', editing: '', edits: {} };

/** @type {Map<string, Draft>} */
const drafts = new Map(wx.getStorageSync(KEY) || []);
let storing = true;

function store() {
  const texts = Array.from(drafts, ([id, { text, editing, edits }]) => [id, { text, editing, edits }]);
  try {
    // At once, as WeChat may end the app at any time.
    wx.setStorageSync(KEY, texts);
    storing = true;
  } catch (cause) {
    console.warn(cause);
    if (storing) wx.showToast({ title: '草稿没能保存，退出后会丢失', icon: 'none' });
    storing = false;
  }
}

/** @returns {Draft} */
const draftOf = (threadId) => drafts.get(threadId) || EMPTY;

/** @param {Partial<Draft>} changes */
function changeDraft(threadId, changes) {
  const draft = { ...draftOf(threadId), ...changes };
  if (draft.text || draft.photo || Object.keys(draft.edits).length) drafts.set(threadId, draft);
  else drafts.delete(threadId);
  store();
}

function forgetDraft(threadId) {
  drafts.delete(threadId);
  store();
}

const threadsWithDrafts = () => Array.from(drafts.keys());

module.exports = { changeDraft, draftOf, forgetDraft, threadsWithDrafts };
