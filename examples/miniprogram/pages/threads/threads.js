const { draftOf, threadsWithDrafts } = require('../../lib/drafts');
const { lastThread, showThread } = require('../../lib/navigation');
const { removeThread, threads } = require('../../lib/threads');

const MARKS = { loading: '回答中', failed: '失败', stopped: '已停止' };

/** The SDK lists no thread without a message, but a draft in one has to be found again. */
function rowsOf(listed) {
  const unsent = threadsWithDrafts().filter((id) => !listed.some((thread) => thread.id === id));
  return [
    ...unsent.map((id) => ({
      id,
      title: Array.from(draftOf(id).text).slice(0, 40).join(''),
      mark: '草稿',
      unsent: true,
    })),
    ...listed.map(({ id, title, status }) => ({ id, title, mark: MARKS[status] || '', unsent: false })),
  ];
}

// A failure shows in the list's `error`.
const shownInList = () => {};

Page({
  data: { listed: false, rows: [], error: null },

  async onLoad() {
    await threads.ready.catch(shownInList);
    if (this.closed) return;
    this.unsubscribe = threads.subscribe(() => this.showList());
    this.showList();
  },

  onUnload() {
    this.closed = true;
    if (this.unsubscribe) this.unsubscribe();
  },

  showList() {
    const state = threads.getState();
    this.setData({ listed: true, rows: rowsOf(state.threads), error: state.error });
  },

  open({ currentTarget }) {
    showThread(currentTarget.dataset.id);
  },

  startNew() {
    showThread();
  },

  rename({ currentTarget }) {
    const { id, title } = currentTarget.dataset;
    wx.showModal({
      title: '重命名',
      editable: true,
      content: title,
      success({ confirm, content }) {
        if (confirm && content.trim()) threads.rename(id, content.trim()).catch(shownInList);
      },
    });
  },

  remove({ currentTarget }) {
    const { id, title } = currentTarget.dataset;
    wx.showModal({
      title: '删除这个对话？',
      content: title,
      confirmText: '删除',
      success: async ({ confirm }) => {
        if (!confirm) return;
        const removed = removeThread(id).catch(shownInList);
        // The chat page below this one would be left with an agent that is disposed of.
        if (id === lastThread()) showThread();
        await removed;
        if (!this.closed) this.showList();
      },
    });
  },
});
