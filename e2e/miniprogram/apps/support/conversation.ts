// What each example does on each platform, against examples/server.
import { expect, it } from 'vitest';
import type { Chat } from './chat.js';

export const shows = (chat: Chat, text: string | RegExp): Promise<void> => expect.poll(chat.text).toMatch(text);

export async function say(chat: Chat, text: string): Promise<void> {
  await chat.type(text);
  await chat.tap('发送');
}

export function itConverses(open: () => Chat | Promise<Chat>): void {
  async function begin(text: string): Promise<Chat> {
    const chat = await open();
    await chat.tap('开始对话');
    await say(chat, text);
    return chat;
  }

  async function leave(chat: Chat): Promise<void> {
    await chat.back();
    await shows(chat, '开始对话');
  }

  it('completes a turn with tools and one with an approval, and leaves the page', async () => {
    const chat = await begin('我的设备');
    await shows(chat, /我的设备.*读取时间读取屏幕尺寸.*你的设备回答了两个调用.*"width":390.*AI 生成/s);
    await say(chat, '写封邮件');
    await shows(chat, /周五杭州见上午十点在西湖集合。同意拒绝.*发送$/s);
    expect(chat.requests).toHaveLength(3);
    await chat.tap('同意');
    await shows(chat, /你已同意，工具已执行。.*发送$/s);
    expect(chat.requests[3].body.messages.at(-1)).toMatchObject({ content: '已假装发给 team@example.com' });
    expect(await chat.text()).not.toContain('拒绝');
    await leave(chat);
  });

  it('declines a call', async () => {
    const chat = await begin('写封邮件');
    await chat.tap('拒绝');
    await shows(chat, '好的，邮件没有发送。');
  });

  it('shows an error, and retries', async () => {
    const chat = await begin('出错');
    await shows(chat, '出错了：脚本故意出错');
    await chat.tap('重试');
    await shows(chat, '第二次成功了。');
    expect(await chat.text()).not.toContain('出错了');
  });

  it('streams until it is stopped', async () => {
    const chat = await begin('数数');
    await shows(chat, '第 3 只羊 🐑');
    expect(chat.requests[0].aborted).toBe(false);
    await chat.tap('停止');
    await shows(chat, /第 3 只羊.*发送$/s);
    await expect.poll(() => chat.requests[0].aborted).toBe(true);
  });

  it('ends the run when the page is left in the middle of it, and starts afresh on the next visit', async () => {
    const chat = await begin('数数');
    await shows(chat, '第 3 只羊');
    await leave(chat);
    await expect.poll(() => chat.requests[0].aborted).toBe(true);
    await chat.tap('开始对话');
    await say(chat, '你好');
    await shows(chat, '你说：“你好”');
    expect(chat.requests[1].body.messages).toHaveLength(1);
  });
}
