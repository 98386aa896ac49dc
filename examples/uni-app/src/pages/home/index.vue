<script setup lang="ts">
function open(): void {
  uni.navigateTo({ url: '/pages/chat/index' });
}
</script>

<template>
  <view class="page">
    <button @click="open">开始对话</button>
  </view>
</template>
