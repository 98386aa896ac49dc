import { cpSync } from 'node:fs';
import uni from '@dcloudio/vite-plugin-uni';
import { defineConfig } from 'vite';

cpSync(require.resolve('agui-wasm/agui.wasm.br'), 'src/static/agui.wasm.br');

const agent = new URL(process.env.AGENT_URL ?? 'http://127.0.0.1:8787/agent');

export default defineConfig({
  plugins: [uni()],
  build: { target: 'es2017' },
  // The example server sends no CORS headers, so a page reaches it through its own origin.
  define: { AGENT_URL: JSON.stringify(process.env.UNI_PLATFORM === 'h5' ? agent.pathname : agent.href) },
  server: { host: '127.0.0.1', proxy: { [agent.pathname]: { target: agent.origin, changeOrigin: true } } },
});
