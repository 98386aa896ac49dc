// How the example shows an answer, and what a person can do with one.
import { expect, it } from 'vitest';
import { hold, serve } from '../../../js/test/support/server.js';
import { call, result, started, text } from '../../../js/test/support/streams.js';
import { until } from './example.js';

export function describeAnswers(openChat) {
  const styled = ({ all }, tag, style) =>
    all(tag)
      .filter(({ className }) => className.split(/ |--/).includes(style))
      .map(({ textContent }) => textContent.trim());

  it('draws Markdown, and copies a link or code on a tap', async () => {
    const chat = openChat();
    await chat.say('排版');
    await chat.rests();
    expect(styled(chat, 'view', 'h2')).toEqual(['Markdown 排版']);
    expect(styled(chat, 'text', 'strong')).toEqual(['bold', '注意：']);
    expect(styled(chat, 'text', 'link')).toEqual(['link', 'https://example.com/login']);
    expect(styled(chat, 'view', 'right')).toEqual(['°C', '22', '15']);
    expect(styled(chat, 'view', 'marker')).toEqual(['•', '•', '•', '•']);
    expect(chat.shown()).toContain('注意：请先登录 https://example.com/login，再继续。');
    for (const label of ['link', 'https://example.com/login', '复制代码']) await chat.tap(label);
    expect(chat.phone.clipboard).toEqual([
      'https://example.com',
      'https://example.com/login',
      "await agent.send({ input: '你好' });",
    ]);
  });

  it.each([['排版'], ['你好 <img src="x"><script>1</script> {{accent}} ![图](https://example.com/a.png)']])(
    'keeps the answer to %s as text',
    async (input) => {
      const { dom, say, rests } = openChat();
      await say(input);
      await rests();
      expect(dom.textContent).toMatch(/编辑.*<script>/s);
      expect(dom.querySelector('script, img, image, wx-image, a')).toBeNull();
    },
  );

  it('draws nothing for the padding of a streaming answer, and sends a card beside it no data', async () => {
    const opening = [started, ...call('c', 'search', { q: '西湖' }), result('c', '长'.repeat(1000))];
    const { url, exchange } = await serve([hold([...opening, ...text('m', '[甲乙](https://a.cn').slice(0, 2)])]);
    const { self, sent, say, shows } = openChat();
    self.agent.setOptions({ api: { chatEndpoint: url } });
    await say('你好');
    await shows('[甲乙](https://a.cn');
    const before = sent.length;
    (await exchange(0)).write(text('m', ')').slice(1, 2));
    await shows(/甲乙\s*AI 生成/);
    expect(self.data.agent.messages[1].parts[1].blocks[0].cells[0].spans).toContainEqual({ key: 1 });
    expect(Math.max(...sent.slice(before))).toBeLessThan(1000);
  });

  it('labels only the answer as made by AI, and copies the source of either message', async () => {
    const { phone, shown, say, tap, rests } = openChat();
    await say('杭州天气');
    await rests();
    expect(shown().split('AI 生成')).toEqual([expect.stringContaining('西湖'), expect.any(String)]);
    await tap('复制', 0);
    await tap('复制', 1);
    expect(phone.clipboard).toEqual(['杭州天气', '脚本里的杭州今天 **22 °C，晴** ☀️，适合去西湖走走。']);
  });

  it('keeps the old answer as a branch after regenerating, also over a restart', async () => {
    const before = openChat();
    await before.say('你好');
    await before.rests();
    const first = before.self.data.agent.messages[1].id;
    await before.tap('重新生成');
    await before.shows(/重新生成\s*‹\s*2\/2/);
    const { self, tap, shows } = await before.restart();
    await shows('2/2');
    expect(self.data.agent.messages[1].id).not.toBe(first);
    await tap('›');
    await tap('‹');
    await shows('1/2');
    expect(self.data.agent.messages[1].id).toBe(first);
  });

  it('switches between the edits of a message, each with its answer', async () => {
    const { shown, typed, say, tap, shows, rests } = openChat();
    await say('早上好');
    await rests();
    await tap('编辑');
    expect(typed()).toBe('早上好');
    await say('晚上好');
    await shows(/2\/2.*你说：“晚上好”/s);
    await tap('‹');
    await shows(/1\/2.*你说：“早上好”/s);
    expect(shown()).not.toContain('晚上好');
  });

  it('retries after a stop', async () => {
    const { self, tap, shows } = openChat();
    await tap('数数');
    await shows('第 1 只羊');
    await tap('停止');
    await tap('重试');
    await until(() => expect(self.data.agent.messages[1]).toMatchObject({ status: 'streaming', branch: { index: 1 } }));
    await tap('停止');
  });
}
