import { Button, View } from '@tarojs/components';
import Taro from '@tarojs/taro';
import type { ReactNode } from 'react';

export default function Home(): ReactNode {
  return (
    <View className="page">
      <Button onClick={() => Taro.navigateTo({ url: '/pages/chat/index' })}>开始对话</Button>
    </View>
  );
}
