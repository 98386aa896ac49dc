// The example's login, and what it says when something fails.
import { expect, it } from 'vitest';
import { hangUp, plain, serve } from '../../../js/test/support/server.js';
import { run, started, text } from '../../../js/test/support/streams.js';

const token = (value) => plain(200, JSON.stringify({ token: value }));

export function describeFailures(openChat) {
  it('logs in once, and again after a 401', async () => {
    const answer = (id) => run(text(id, `回答${id}`));
    const server = await serve([token('old'), answer('1'), plain(401), token('new'), answer('2')]);
    const { say, shows, rests } = openChat({ endpoint: server.url });
    await say('一');
    await rests();
    await say('二');
    await shows('回答2');
    expect(server.exchanges.map(({ path, headers, body }) => [path, headers.authorization ?? body.code])).toEqual([
      ['/agent/login', 'code-1'],
      ['/agent', 'Bearer old'],
      ['/agent', 'Bearer old'],
      ['/agent/login', 'code-2'],
      ['/agent', 'Bearer new'],
    ]);
  });

  it('shares one login between requests that start together', async () => {
    const { device, phone } = openChat();
    const { headers } = device.require('/lib/login');
    for (const unauthorized of [false, true]) await Promise.all([headers({ unauthorized }), headers({ unauthorized })]);
    expect(phone.logins).toBe(2);
  });

  it('says that the login failed, and sends the message on a retry', async () => {
    const { phone, say, tap, shows } = openChat();
    phone.failing.add('login');
    await say('早上好');
    await shows(/早上好.*没能登录/s);
    phone.failing.clear();
    await tap('重试');
    await shows('你说：“早上好”');
  });

  it.each([
    ['登录已失效', [plain(401, 'expired'), token('new'), plain(401, 'still expired')], 'still expired'],
    ['没有使用权限', [plain(403, 'banned')], 'banned'],
    ['请求太频繁', [plain(429, 'slow down', { 'retry-after': '3600' })], 'slow down'],
    ['服务暂时不可用', [plain(502, 'no upstream')], 'no upstream'],
    ['拒绝了这个请求', [plain(400, 'bad field')], 'bad field'],
    ['无法识别', [plain(200, 'a greeting', { 'content-type': 'text/html' })], 'a greeting'],
    ['网络不通', [hangUp], 'socket hang up'],
    ['没有传完', [[started]], 'cut off'],
  ])('says %s, with the original text as a detail', async (summary, replies, detail) => {
    const { url } = await serve([token('t'), ...replies]);
    const { self, device, shown, say, tap, shows } = openChat({ endpoint: url });
    self.agent.setOptions({ api: { chatEndpoint: { url, headers: device.require('/lib/login').headers } } });
    await say('你好');
    await shows(summary);
    expect(shown()).not.toContain(detail);
    await tap('详情');
    await shows(detail);
  });

  it("retries after the agent's own error", async () => {
    const { shown, tap, shows } = openChat();
    await tap('出错');
    await tap('详情');
    await shows(/智能体出错了.*脚本故意出错/s);
    await tap('重试');
    await shows('第二次成功了');
    expect(shown()).not.toContain('智能体出错了');
  });
}
