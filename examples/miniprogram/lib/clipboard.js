/**
 * WeChat shows its own toast for a success.
 * @param {string} data
 */
exports.copy = (data) => {
  wx.setClipboardData({ data, fail: () => wx.showToast({ title: '复制失败', icon: 'none' }) });
};
