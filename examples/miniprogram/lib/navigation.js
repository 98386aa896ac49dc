// A chat page shows one thread for all its life, so nothing on it can pass to another.
const { openThread } = require('./threads');

const KEY = 'example-last-thread';

/** @returns {string | undefined} */
exports.lastThread = () => wx.getStorageSync(KEY) || undefined;

/** @param {string} id */
exports.rememberThread = (id) => {
  try {
    wx.setStorageSync(KEY, id);
  } catch (cause) {
    // The next launch then opens another thread, and this one is still in the list.
    console.warn(cause);
  }
};

/** @param {string} [id] Without it, the thread is a new one. */
exports.showThread = (id = openThread().getState().threadId) => {
  wx.reLaunch({ url: `/pages/chat/chat?id=${encodeURIComponent(id)}` });
};
