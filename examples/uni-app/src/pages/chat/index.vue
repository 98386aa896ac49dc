<script setup lang="ts">
import { computed, ref } from 'vue';
import { AGUIPlugin, useAgent } from '../../agui';
import { TITLES, useTools } from './tools';

declare const AGENT_URL: string;

const agent = useAgent({ api: { chatEndpoint: AGENT_URL }, plugins: [new AGUIPlugin({ autoContinue: true })] });
const { messages, status, error, canRetry, retry, stop, respondToTool } = agent;
const spoken = computed(() => messages.value.filter(({ role }) => role === 'user' || role === 'assistant'));
const draft = ref('');
useTools(agent);

function send(): void {
  if (!draft.value.trim()) return;
  void agent.send({ input: draft.value });
  draft.value = '';
}
</script>

<template>
  <view class="page">
    <view class="label">试试：设备、邮件、数数、出错</view>
    <view v-for="message in spoken" :key="message.id" :class="['message', message.role]">
      <template v-for="part in message.parts" :key="`${part.type} ${part.id}`">
        <view v-if="part.type === 'text'">
          <text>{{ part.text }}</text>
        </view>
        <view v-else-if="part.type === 'tool_call' && part.name === 'send_email'" class="card">
          <view>发邮件给 {{ part.args?.to }}</view>
          <view>{{ part.args?.subject }}</view>
          <view>{{ part.args?.body }}</view>
          <view v-if="part.pending === 'approval'">
            <button size="mini" @click="respondToTool(part.id, { approved: true })">同意</button>
            <button size="mini" @click="respondToTool(part.id, { approved: false })">拒绝</button>
          </view>
        </view>
        <view v-else-if="part.type === 'tool_call'" class="card">{{ TITLES[part.name] ?? part.name }}</view>
      </template>
      <text v-if="message.role === 'assistant'" class="label">AI 生成</text>
    </view>
    <view v-if="error" class="error">
      <view>出错了：{{ error.message }}</view>
      <button v-if="canRetry" size="mini" @click="retry()">重试</button>
    </view>
    <view class="composer">
      <input v-model="draft" class="draft" placeholder="输入消息" confirm-type="send" @confirm="send" />
      <button v-if="status === 'loading'" class="action" size="mini" @click="stop()">停止</button>
      <button v-else class="action" size="mini" @click="send">发送</button>
    </view>
  </view>
</template>
