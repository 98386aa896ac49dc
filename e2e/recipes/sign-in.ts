import { createThreads } from 'agui-wasm';
import { indexedDBStorage } from 'agui-wasm/storage';

export interface User {
  id: string;
  getToken(refresh: boolean): Promise<string>;
}

export const threadsOf = (user: User, storage = indexedDBStorage(`chat-${user.id}`)) =>
  createThreads({
    api: {
      chatEndpoint: {
        url: '/agent',
        headers: async ({ unauthorized }) => ({ Authorization: `Bearer ${await user.getToken(unauthorized)}` }),
      },
    },
    storage,
  });
