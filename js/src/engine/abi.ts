// These mirror core/engine.go.
export const COMMAND = 0;
export const DISPOSE = -1;
export const IMPORT = -2;
export const LIST = 0;
export const REPEAT = 1;
export const REFUSED = 2;
export const PANICKED = 3;

export const NO_BYTES = new Uint8Array(0);

export interface Reply {
  kind: number;
  data: string;
  body: string;
}

/** Makes one call into the binary. If it throws, the instance has trapped and is of no further use. */
export type Call = (agent: number, channel: number, input: Uint8Array | string) => Reply;
