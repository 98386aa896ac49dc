import { Button, View } from '@tarojs/components';
import Taro from '@tarojs/taro';
import { Messages, useAgent } from 'agui-wasm/miniprogram/react';
import type { ReactNode } from 'react';
import { agent } from './agent';

// `require` has to give the same modules as `import`.
const { useTool } = require('agui-wasm/miniprogram/react');

export default function Home(): ReactNode {
  const { status, send } = useAgent(agent);
  useTool(agent, { name: 'time', type: 'frontend', handler: () => '中午' });
  return (
    <View>
      <Messages agent={agent} /> {status}
      <Button onClick={() => send({ input: '几点' })}>提问</Button>
      <Button onClick={() => Taro.navigateTo({ url: '/pages/chat/index' })}>开始对话</Button>
    </View>
  );
}
