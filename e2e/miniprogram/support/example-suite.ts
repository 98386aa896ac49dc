// What the example must do in either framework.
import { describe, expect, inject, it } from 'vitest';
import { FAULTS } from '../../../js/test/miniprogram/support/faults.js';
import { hold, serve } from '../../../js/test/support/server.js';
import { started, text } from '../../../js/test/support/streams.js';
import { describeAnswers } from './answers-suite.js';
import { openExample, until } from './example.js';
import { describeFailures } from './failures-suite.js';
import { describeThreads } from './threads-suite.js';

export function describeExample(title, framework) {
  const openChat = (options) => openExample(framework, 'pages/chat/chat', options);

  describe(`answers under ${title}`, () => describeAnswers(openChat));
  describe(`threads and drafts under ${title}`, () => describeThreads(openChat));
  describe(`login and failures under ${title}`, () => describeFailures(openChat));

  describe(`the chat page under ${title}`, () => {
    const faulty = Object.entries(FAULTS).map(([fault, description]) => [description, [fault]]);

    it.each([['nothing goes wrong', []], ...faulty])('completes a turn when %s', async (_description, faults) => {
      const { self, dom, say, rests } = openChat({ faults });
      await say('杭州天气');
      await rests();
      expect(dom.textContent).toMatch(/杭州天气.*思考过程.*get_weather\s*完成.*"celsius": 22.*☀️，适合去西湖走走。/s);
      expect({ ...self.data.agent, messages: 0 }).toEqual({ ...self.agent.getState(), messages: 0 });
    });

    it('streams, fires the observer of agent.messages for tokens, and stops though abort does nothing', async () => {
      const { self, tap, shows, rests } = openChat({ faults: ['deafAbort'] });
      await tap('数数');
      await shows('第 2 只羊 🐑');
      const { scrollTop, agent } = self.data;
      await shows(`第 ${agent.messages[1].parts[0].blocks.length + 3} 只羊`);
      expect(self.data.scrollTop).toBeGreaterThan(scrollTop);
      await tap('停止');
      await rests('stopped');
      await shows('已停止');
      // The replay of a run that went on would not end.
      const body = JSON.stringify({ threadId: agent.threadId });
      const replay = await fetch(`${inject('endpoint')}/connect`, { method: 'POST', body });
      expect(await replay.text()).toContain('"outcome":{"type":"cancelled"}');
    });

    it('gets no update while hidden, and catches up', async () => {
      const { self, dom, say, shows, setHidden } = openChat();
      await say('杭州天气');
      setHidden(true);
      await until(() => expect(self.agent.getState().status).toBe('success'));
      expect(dom.textContent).not.toContain('西湖');
      setHidden(false);
      await shows('西湖');
    });

    it('shows an error and a way on after a drop that fires no callback', async () => {
      const { url, exchange } = await serve([hold([started, ...text('m', '半句').slice(0, 2)])]);
      const { self, say, shows } = openChat({ faults: ['silentDrop'] });
      self.agent.setOptions({ api: { chatEndpoint: { url, idleTimeout: 3000 } } });
      await say('你好');
      await shows('半句');
      (await exchange(0)).drop();
      await shows(/半句.*等了很久.*重试/s);
    });

    it.each([
      ['time in the background', 'interrupted', /半句.*退到后台.*重试/s],
      ['a cut at 60 s', 'timeout', /半句.*超过 60 秒.*重试/s],
    ])('names %s as the error, if the endpoint cannot connect', async (_cause, reason, error) => {
      const { url } = await serve([hold([started, ...text('m', '半句').slice(0, 2)])]);
      const { self, network, say, shows } = openChat();
      self.agent.setOptions({ api: { chatEndpoint: url } });
      await say('你好');
      await shows('半句');
      network.interrupt(reason);
      await shows(error);
    });

    it('rejoins an answer after time in the background, and after a restart', async () => {
      const counted = ({ self }) => self.agent.getState().messages[1].content.match(/\d+(?= 只)/g);
      const goesOn = (chat) => chat.shows(`第 ${counted(chat).length + 5} 只羊`);
      const before = openChat();
      await before.tap('数数');
      await before.shows('第 1 只羊');
      before.network.interrupt();
      await goesOn(before);

      const after = await before.restart();
      await after.shows('第 1 只羊');
      await goesOn(after);
      await after.tap('停止');
      await after.rests('stopped');
      const numbers = [...counted(after)];
      expect(numbers).toEqual(numbers.map((_, index) => `${index + 1}`));
      expect(after.self.data.agent.messages).toHaveLength(2);
    });

    it('opens the reasoning, and shows the state as it changes', async () => {
      const { dom, tap, say, shows, rests } = openChat();
      await tap('状态');
      await say('杭州天气');
      await rests();
      expect(dom.textContent).toContain('"weather": {');
      expect(dom.textContent).not.toContain('需要查询实时天气');
      await tap('思考过程');
      await shows('需要查询实时天气');
    });

    it('runs frontend tools', async () => {
      const { all, tap, say, shows } = openChat();
      await tap('设备信息');
      await shows(/屏幕：.*390/);
      await say('换个颜色');
      await until(() => expect(all('view')[0].className).toContain('teal'));
    });

    it.each([
      ['同意', '工具已执行'],
      ['拒绝', '邮件没有发送'],
    ])('keeps an approval over a restart, and takes %s', async (choice, reply) => {
      const before = openChat();
      await before.tap('写封邮件');
      await before.rests();
      const { tap, shows } = await before.restart();
      await shows(/写封邮件.*等待你同意.*周五杭州见/s);
      await tap(choice);
      await shows(reply);
    });

    it.each([
      ['靠窗', /已订好.*靠窗/],
      ['取消', '没有订票'],
    ])('answers an interrupt with %s', async (choice, reply) => {
      const { tap, shows } = openChat();
      await tap('订票');
      await tap(choice);
      await shows(reply);
    });

    it('attaches a photo that is larger than a setData call', async () => {
      const { self, tap, shows } = openChat();
      await tap('图片');
      await tap('发送');
      await shows(/附件：photo\.png.*photo\.png \(image\/png\)/s);
      expect(self.agent.getState().messages[0].parts[0].source.value).toHaveLength(400_000);
    });

    it('restores a history that takes several calls', async () => {
      const messages = Array.from({ length: 40 }, (_, n) => ({
        id: `m${n}`,
        role: 'user',
        content: `${'长'.repeat(4000)}${n}。`,
      }));
      const before = openChat();
      await before.self.agent.ready;
      before.self.agent.setMessages(messages);
      const { self, audit, shows } = await before.restart();
      await shows('长39。');
      await self.agent.ready;
      await until(() => expect(self.data.agent).toEqual(self.agent.getState()));
      expect(audit.calls.length).toBeGreaterThan(3);
    });
  });

  it(`two instances of one component share nothing under ${title}`, async () => {
    const { dom, tap, shows } = openExample(framework, 'twins/page');
    await tap('left');
    await shows(/success.*You said: “left”/s);
    expect(dom.textContent).toMatch(/right\s*idle\s*$/);
    await tap('right');
    await shows(/success.*success.*You said: “right”/s);
    expect(dom.textContent.match(/You said/g)).toHaveLength(2);
  });

  describe(`the self-check page under ${title}`, () => {
    it('shows the load time and a streamed turn', async () => {
      const { shows } = openExample(framework, 'pages/check/check');
      await shows(/加载引擎：通过\s*\d+ ms.*离线回答：通过.*流式回答：通过\s*首字 \d+ ms.*你说：“你好”/s);
    });

    it('shows an error', async () => {
      const { shows } = openExample(framework, 'pages/check/check', { endpoint: 'https://agent.invalid/' });
      await shows(/离线回答：通过.*流式回答：失败.*request domains/s);
    });
  });
}
