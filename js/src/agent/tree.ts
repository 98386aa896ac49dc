import type { SavedStep, SavedThread } from '../types/state.js';
import type { ImportThreadCommand } from './commands.js';
import type { SaveEffect } from './effect-types.js';
import { FORMAT_VERSION, type State, withValue } from './preview.js';

/** What the core has told us of a thread besides its state. Together they open it again, without the engine's help. */
export class Tree {
  /** Grows in place. */
  integers: string[][] = [];

  private readonly steps = new Map<string, SavedStep>();
  private readonly headers = new Map<string, object>();
  private readonly memory: Record<string, string> = {};
  private predicted: SaveEffect['predicted'];

  apply({ opened, steps, integers, moreIntegers = [], memory, predicted }: SaveEffect): void {
    if (opened || predicted) this.predicted = predicted;
    if (opened) {
      this.steps.clear();
      this.headers.clear();
    }
    for (const step of steps) {
      if (typeof step === 'string') {
        this.steps.delete(step);
        this.headers.delete(step);
      } else {
        if (step.headers) this.headers.set(step.key, step.headers);
        this.steps.set(step.key, step.headers ? withoutHeaders(step) : step);
      }
    }
    if (integers) this.integers = integers;
    for (const entry of moreIntegers) this.integers.push(entry);
    for (const key in memory) {
      if (memory[key]) this.memory[key] = memory[key];
      else delete this.memory[key];
    }
  }

  /** Returns the state less its predictions, which are never saved. */
  real(state: State): State {
    if (!this.predicted?.length) return state;
    const real = this.predicted.reduce((before, [key, value]) => withValue(before, [key], value), state.agentState);
    return { ...state, agentState: real };
  }

  /** Shares its data with the state. */
  saved(shown: State): SavedThread<unknown> {
    const { threadId, messages, agentState: state, interrupts, status, error } = this.real(shown);
    const integers = this.integers.length ? this.integers.slice() : undefined;
    const steps = Array.from(this.steps.values()).sort((a, b) => (a.key < b.key ? -1 : 1));
    const thread = { threadId, messages, state, interrupts, status, error, steps, ...(integers && { integers }) };
    return { version: FORMAT_VERSION, ...thread };
  }

  /** The command that gives a new agent in the core all that this one had, also what is never saved. */
  opening(state: State): ImportThreadCommand {
    const progress = { steps: state.steps, subagents: state.subagents, usage: state.usage };
    const { memory } = this;
    return this.withHeaders({ do: 'importThread', from: 'crash', saved: this.saved(state), memory, progress });
  }

  /** Gives the turns of a thread that is being opened again the headers that they were sent with. */
  withHeaders(command: ImportThreadCommand): ImportThreadCommand {
    if (!this.headers.size) return command;
    const saved = command.saved as SavedThread<unknown>;
    const steps = saved.steps?.map((step) => ({ ...step, headers: this.headers.get(step.key) }));
    return { ...command, saved: { ...saved, steps } };
  }
}

function withoutHeaders({ headers: _, ...step }: SavedStep & { headers?: object }): SavedStep {
  return step;
}
