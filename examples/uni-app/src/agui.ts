// uni-app keeps one of these, by the platform that it builds for.
// #ifdef MP-WEIXIN
export * from 'agui-wasm/miniprogram/vue';
// #endif
// #ifdef H5
// @ts-expect-error: TypeScript sees both, and takes each name from the first.
export * from 'agui-wasm/vue';
// #endif
