const { LOGIN_FAILED } = require('./login');

const BY_KIND = {
  agent: '智能体出错了。',
  network: '网络不通，请检查后重试。',
  timeout: '等了很久也没有收到回答。',
  truncated: '回答没有传完。',
  protocol: '服务器的回答无法识别。',
  limit: '内容超出了上限，请新建一个对话。',
  wasm: '对话引擎没能运行，请重试或升级微信。',
  storage: '对话没能保存或读取。如果空间已满，请删除一些旧对话。',
};

const BY_STATUS = {
  401: '登录已失效，请重试。',
  403: '这个账号没有使用权限。',
  408: BY_KIND.timeout,
  413: BY_KIND.limit,
  429: '请求太频繁，请稍后再试。',
};

/** These share the kind `network`, and only their text tells them apart. */
const BY_CAUSE = [
  [LOGIN_FAILED, '没能登录，请重试。'],
  ['60 s', '回答超过 60 秒，被微信中断了。'],
  ['background', '小程序退到后台，回答被中断了。'],
];

function summaryOf({ kind, status, message }) {
  if (kind === 'http') return BY_STATUS[status] || (status >= 500 ? '服务暂时不可用。' : '服务器拒绝了这个请求。');
  const cause = kind === 'network' && BY_CAUSE.find(([words]) => message.includes(words));
  return cause ? cause[1] : BY_KIND[kind] || '出错了。';
}

/**
 * @param {import('agui-wasm/miniprogram').AgentError | null} error
 * @returns {{ summary: string, detail: string } | null}
 */
exports.explain = (error) => (error ? { summary: summaryOf(error), detail: error.message } : null);
