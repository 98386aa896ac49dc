import { createAgent } from 'agui-wasm';
import { memoryStorage } from 'agui-wasm/storage';
import turn from './turn.cjs';

// Not even a storage may make this entry import a chunk, which would show among the files read.
await turn((options) => createAgent({ ...options, storage: memoryStorage() }));
