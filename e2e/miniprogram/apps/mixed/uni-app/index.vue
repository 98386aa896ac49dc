<script setup lang="ts">
import { useAgent, useTool } from 'agui-wasm/miniprogram/vue';
import { agent } from './agent';

const { messages, status, send } = useAgent(agent);
useTool(agent, { name: 'time', type: 'frontend', handler: () => '中午' });
const open = () => uni.navigateTo({ url: '/pages/chat/index' });
</script>

<template>
  <view>
    <text>{{ messages[messages.length - 1]?.content }} {{ status }}</text>
    <button @click="send({ input: '几点' })">提问</button>
    <button @click="open">开始对话</button>
  </view>
</template>
