import type { Opening } from './commands.js';
import { Effects } from './effects.js';
import { Session } from './session.js';

/** The requests that leave an agent's status alone, and so have promises of their own. */
export class Errands {
  private readonly effects: Effects;
  private readonly enders = new Set<() => void>();

  constructor(effects: Effects) {
    this.effects = effects;
  }

  loadOlder(): Promise<void> {
    const { session, awaiting } = this.effects;
    return new Promise((resolve, reject) => {
      if (session.detached) return resolve();
      awaiting.push(({ error }) => (error ? reject(new Error(error)) : resolve()));
      session.run({ do: 'loadOlder' }).catch(reject);
      session.attach().catch(reject);
    });
  }

  request(params: object | undefined): Promise<unknown> {
    const { session, engine, settings } = this.effects;
    const stopped = new Error('The request was stopped.');
    let aside: Session | undefined;
    return new Promise((resolve, reject) => {
      const end = (cause: unknown = stopped): void => {
        this.enders.delete(end);
        reject(cause);
        aside?.detach(true);
      };
      const open = (opening: Opening): Effects => {
        if (!this.enders.has(end)) throw stopped;
        const effects = new Effects(engine, settings);
        aside = effects.session = new Session(effects, opening);
        return effects;
      };
      if (session.detached) return end();
      this.enders.add(end);
      session
        .attach()
        .then(() => (this.enders.has(end) ? engine.driver.requestAside(session, params, open) : undefined))
        .then(resolve, end)
        .then(() => this.enders.delete(end));
    });
  }

  end(): void {
    this.effects.settle();
    for (const end of this.enders) end();
  }
}
