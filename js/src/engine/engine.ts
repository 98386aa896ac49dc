import type { MergeCommand } from '../agent/commands.js';
import type { Driver, Platform } from '../platform.js';
import { type Call, COMMAND, DISPOSE, LIST, NO_BYTES } from './abi.js';
import { Room } from './room.js';

/** The one instance of the binary that all agents share. It loads on first use, and again after a failure. */
export class Engine {
  readonly platform: Platform;
  /** Set while an instance is running. */
  call?: Call;
  /** Set before `call` is. */
  driver!: Driver;
  /** Each open agent's way of hearing that the instance has trapped. */
  readonly onCrash = new Set<(cause: unknown) => void>();
  readonly room = new Room();
  private loading?: Promise<void>;
  private lastAgent = 0;

  constructor(platform: Platform) {
    this.platform = platform;
  }

  nextAgent(): number {
    return ++this.lastAgent;
  }

  load(): Promise<void> {
    this.loading ??= this.start().then(
      (call) => {
        this.call = call;
      },
      (cause) => {
        this.loading = undefined;
        throw cause;
      },
    );
    return this.loading;
  }

  private async start(): Promise<Call> {
    this.driver = await this.platform.driver();
    return this.driver.instantiate(this.platform);
  }

  /** Gives a command that needs no thread, and returns its answer. */
  async ask(command: MergeCommand): Promise<unknown> {
    while (!this.call) await this.load();
    const id = this.nextAgent();
    const { kind, data, body } = this.call(id, COMMAND, JSON.stringify(command));
    this.call(id, DISPOSE, NO_BYTES);
    if (kind !== LIST) throw new Error(data);
    return JSON.parse(body);
  }

  crash(cause: unknown): void {
    const listeners = Array.from(this.onCrash);
    this.call = this.loading = undefined;
    this.onCrash.clear();
    for (const listener of listeners) listener(cause);
  }
}
