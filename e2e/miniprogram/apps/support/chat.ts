/** An example that is open at its first page, on either platform. */
export interface Chat {
  /** The text of the page on top. */
  text(): Promise<string>;
  /** Waits for a button with this label, and taps it. */
  tap(label: string): Promise<void>;
  type(text: string): Promise<void>;
  back(): Promise<void>;
  /** The requests to the agent so far. */
  requests: { body: { messages: object[] }; aborted: boolean }[];
}
