// The example's threads, and the drafts in them.
import { expect, it } from 'vitest';
import { until } from './example.js';

export function describeThreads(openChat) {
  async function afterTurn(input) {
    const chat = openChat();
    await chat.say(input);
    await chat.rests();
    return chat;
  }

  it('lists, opens and renames threads, and starts at the last one opened', async () => {
    const chat = await afterTurn('早上好');
    await chat.go('新对话');
    await chat.shows('试试：');
    expect(chat.shown()).not.toContain('早上好');
    await chat.say('晚上好');
    await chat.rests();
    await chat.go('对话列表');
    await chat.shows(/晚上好.*早上好/s);
    await chat.tap('重命名');
    chat.phone.modals.pop().success({ confirm: true, content: ' 问候 ' });
    await chat.go('问候');
    await chat.shows('你说：“早上好”');

    const after = await chat.restart();
    await after.shows('你说：“早上好”');
    await after.go('对话列表');
    await after.shows('问候');
    await after.shows('晚上好');
  });

  it('removes a thread and its draft, once the person confirms', async () => {
    const chat = await afterTurn('早上好');
    chat.type('没写完');
    await chat.go('对话列表');
    await chat.tap('删除');
    await chat.phone.modals.pop().success({ confirm: false });
    expect(chat.shown()).toContain('早上好');
    await chat.tap('删除');
    await chat.phone.modals.pop().success({ confirm: true });
    await chat.shows('试试：');
    await chat.go('对话列表');
    await chat.shows('还没有对话');
    expect([...chat.kill().values()].join()).not.toMatch(/早上好|没写完/);
  });

  it('goes on with a run, and its tools, after its page has closed', async () => {
    const chat = openChat();
    await chat.self.agent.ready;
    const { agent } = chat.self;
    const running = agent.send({ input: '设备信息' });
    await chat.go('新对话');
    expect(agent.getState().status).toBe('loading');
    expect(await running).toBe('success');
    expect(chat.shown()).not.toContain('屏幕');
    await chat.go('对话列表');
    await chat.go('设备信息');
    await chat.shows(/屏幕：.*390/);
  });

  it('marks a thread that is being answered', async () => {
    const { self, go, tap, shows } = openChat();
    await tap('数数');
    await go('对话列表');
    await shows(/数数\s*回答中/);
    self.agent.stop();
    await shows(/数数\s*已停止/);
  });

  it('keeps each draft in its thread, also in one with no message, and over a restart', async () => {
    const before = await afterTurn('早上好');
    before.type('第一份草稿');
    await before.tap('图片');
    await before.go('新对话');
    expect(before.typed()).toBe('');
    expect(before.shown()).not.toContain('移除图片');
    before.type('第二份草稿');
    await before.go('对话列表');
    await before.go('早上好');
    await before.shows('移除图片');

    const { typed, go } = await before.restart();
    expect(typed()).toBe('第一份草稿');
    await go('对话列表');
    await go('第二份草稿');
    expect(typed()).toBe('第二份草稿');
  });

  it('keeps a draft and an unfinished edit while another message is edited', async () => {
    const { type, typed, say, tap, shows } = await afterTurn('早上好');
    await say('晚上好');
    await shows(/你说：“晚上好”.*重新生成/s);
    type('草稿');
    await tap('编辑', 0);
    type('改了一半');
    await tap('编辑', 1);
    expect(typed()).toBe('晚上好');
    await tap('取消编辑');
    expect(typed()).toBe('草稿');
    await tap('编辑', 0);
    expect(typed()).toBe('改了一半');
    await tap('发送');
    await shows('你说：“改了一半”');
    expect(typed()).toBe('草稿');
  });

  it('keeps an edit of a message that the shown branch lacks', async () => {
    const { phone, type, typed, say, tap, shows } = await afterTurn('早上好');
    await tap('重新生成');
    await shows('2/2');
    await say('晚上好');
    await shows(/你说：“晚上好”.*重新生成/s);
    await tap('编辑');
    type('改了一半');
    await tap('‹');
    await tap('发送');
    await until(() => expect(phone.toasts).toEqual(['没能发送，内容已保留']));
    expect(typed()).toBe('改了一半');
  });

  it('says that a thread is damaged, keeps what is typed in it, and can start another', async () => {
    const before = await (await afterTurn('早上好')).restart();
    const storage = before.kill();
    for (const [key, value] of storage) if (value.includes('你说')) storage.set(key, '{"damaged');
    const { phone, typed, say, go, tap, shows } = openChat({ storage });
    await shows('没能保存或读取');
    await say('还在吗');
    await until(() => expect(phone.toasts).toEqual(['没能发送，内容已保留']));
    expect(typed()).toBe('还在吗');
    await go('新对话');
    await tap('杭州天气');
    await shows('西湖');
  });

  it('goes on when the storage is full, and says so', async () => {
    const { phone, type, say, shows } = openChat();
    phone.failing.add('setStorage').add('setStorageSync');
    type('早');
    await say('早上好');
    await shows(/你说：“早上好”.*没能保存/s);
    expect(phone.toasts).toEqual([expect.stringContaining('草稿没能保存')]);
    phone.failing.clear();
  });
}
