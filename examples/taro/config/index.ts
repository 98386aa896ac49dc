import type { UserConfigExport } from '@tarojs/cli';

const target = process.env.TARO_ENV;
const outputRoot = `dist/${target}`;
const agent = new URL(process.env.AGENT_URL ?? 'http://127.0.0.1:8787/agent');

// The H5 build needs no copy, as webpack finds the web's binary by itself.
const binary = { from: require.resolve('agui-wasm/agui.wasm.br'), to: `${outputRoot}/static/agui.wasm.br` };

export default {
  framework: 'react',
  compiler: { type: 'webpack5', prebundle: { enable: false } },
  sourceRoot: 'src',
  outputRoot,
  designWidth: 750,
  deviceRatio: { 750: 1 },
  copy: { patterns: target === 'weapp' ? [binary] : [], options: {} },
  // The example server sends no CORS headers, so a page reaches it through its own origin.
  defineConstants: { AGENT_URL: JSON.stringify(target === 'h5' ? agent.pathname : agent.href) },
  h5: {
    devServer: {
      host: '127.0.0.1',
      open: false,
      // Compression would hold the stream back.
      compress: false,
      proxy: { [agent.pathname]: { target: agent.origin, changeOrigin: true } },
    },
  },
} satisfies UserConfigExport<'webpack5'>;
