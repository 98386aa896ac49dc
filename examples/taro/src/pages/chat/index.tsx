import { Button, Input, Text, View } from '@tarojs/components';
import { type ReactNode, useState } from 'react';
import { AGUIPlugin, AgentProvider, type Message, Messages, Parts, useAgent } from '../../agui';
import { useTools } from './tools';

declare const AGENT_URL: string;

const options = { api: { chatEndpoint: AGENT_URL }, plugins: [new AGUIPlugin({ autoContinue: true })] };

function row(message: Message): ReactNode {
  if (message.role !== 'user' && message.role !== 'assistant') return null;
  return (
    <View className={`message ${message.role}`}>
      <Parts message={message} />
      {message.role === 'assistant' && <Text className="label">AI 生成</Text>}
    </View>
  );
}

export default function Chat(): ReactNode {
  const agent = useAgent(options);
  const [draft, setDraft] = useState('');
  useTools(agent);

  function send(): void {
    if (!draft.trim()) return;
    void agent.send({ input: draft });
    setDraft('');
  }

  return (
    <View className="page">
      <View className="label">试试：设备、邮件、数数、出错</View>
      <AgentProvider agent={agent}>
        <Messages>{row}</Messages>
      </AgentProvider>
      {agent.error && (
        <View className="error">
          <View>出错了：{agent.error.message}</View>
          {agent.canRetry && (
            <Button size="mini" onClick={() => agent.retry()}>
              重试
            </Button>
          )}
        </View>
      )}
      <View className="composer">
        <Input
          className="draft"
          value={draft}
          placeholder="输入消息"
          confirmType="send"
          onInput={({ detail }) => setDraft(detail.value)}
          onConfirm={send}
        />
        <Button className="action" size="mini" onClick={agent.status === 'loading' ? () => agent.stop() : send}>
          {agent.status === 'loading' ? '停止' : '发送'}
        </Button>
      </View>
    </View>
  );
}
