import type { Runner } from '../driver/runner.js';
import type { Engine } from '../engine/engine.js';
import type { Persistence } from '../threads/persistence.js';
import type { Effect, SettleEffect } from './effect-types.js';
import { type EffectRunner, isStateChange } from './outlet.js';
import type { Session } from './session.js';
import type { Settings } from './settings.js';

/** Does what the core asks for. All but what the preview of the state needs too is left to the driver. */
export class Effects implements EffectRunner {
  readonly engine: Engine;
  readonly settings: Settings;
  session!: Session;
  persistence?: Persistence;
  /** The id of the event whose listeners are running, if the core waits for them. */
  listening = 0;
  /** What `onAgentStateChange` was last told. */
  reportedState: unknown;
  /** The promises that the core's next `settle` ends. */
  readonly awaiting: ((outcome: Partial<SettleEffect>) => void)[] = [];
  runner?: Runner;

  constructor(engine: Engine, settings: Settings) {
    this.engine = engine;
    this.settings = settings;
  }

  run(effect: Effect): void {
    if (isStateChange(effect)) this.reportState();
    else {
      this.runner ??= new this.engine.driver.Runner(this);
      this.runner.run(effect);
    }
  }

  settle(outcome: Partial<SettleEffect> = {}): void {
    for (const settle of this.awaiting.splice(0)) settle(outcome);
  }

  cancelAll(closed?: boolean): void {
    if (closed) this.settle();
    this.runner?.releaseAll();
  }

  private reportState(): void {
    const previous = this.reportedState;
    this.reportedState = this.session.outlet.state.agentState;
    if (this.reportedState === previous) return;
    for (const plugin of this.settings.plugins()) plugin.onAgentStateChange?.(this.reportedState, previous);
  }
}
