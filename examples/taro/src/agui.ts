// Taro takes agui.h5.ts in place of this file when it builds for H5.
export * from 'agui-wasm/miniprogram/react';
