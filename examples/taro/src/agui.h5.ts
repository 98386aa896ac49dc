export * from 'agui-wasm/react';
