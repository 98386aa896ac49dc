import { Button, View } from '@tarojs/components';
import Taro from '@tarojs/taro';
import type { ReactNode } from 'react';
import { type ToolCallProps, type UseAgentResult, useTool } from '../../agui';

const NO_ARGUMENTS = { type: 'object', properties: {} };
const TEXT = { type: 'string' };

function EmailCard({ part, approve, decline }: ToolCallProps): ReactNode {
  return (
    <View className="card">
      <View>发邮件给 {part.args?.to}</View>
      <View>{part.args?.subject}</View>
      <View>{part.args?.body}</View>
      {part.pending === 'approval' && (
        <View>
          <Button size="mini" onClick={() => approve()}>
            同意
          </Button>
          <Button size="mini" onClick={() => decline()}>
            拒绝
          </Button>
        </View>
      )}
    </View>
  );
}

/** The agent is offered these for as long as the page is open. */
export function useTools(agent: UseAgentResult): void {
  useTool(agent, {
    name: 'get_local_time',
    type: 'frontend',
    description: '用户的本地时间',
    parameters: NO_ARGUMENTS,
    handler: () => new Date().toString(),
    render: () => <View className="card">读取时间</View>,
  });
  useTool(agent, {
    name: 'get_screen_size',
    type: 'frontend',
    description: '用户的屏幕尺寸',
    parameters: NO_ARGUMENTS,
    handler() {
      const { screenWidth, screenHeight } = Taro.getWindowInfo();
      return { width: screenWidth, height: screenHeight };
    },
    render: () => <View className="card">读取屏幕尺寸</View>,
  });
  useTool(agent, {
    name: 'send_email',
    type: 'frontend',
    description: '用户同意后，假装发送一封邮件',
    parameters: { type: 'object', properties: { to: TEXT, subject: TEXT, body: TEXT }, required: ['to'] },
    needsApproval: true,
    handler: ({ to }) => `已假装发给 ${to}`,
    render: EmailCard,
  });
}
