import type { SavedThread } from '../types/state.js';
import { type Command, opensThread, originOf } from './commands.js';
import { type Outlet, STATE_CHANGE, type Waiter } from './outlet.js';
import { preview, readSaved, type State } from './preview.js';

/** The commands that wait for the engine. Until it runs them, the state is their preview. */
export class Backlog {
  private readonly outlet: Outlet;
  private entries: { command: Command; waiter?: Waiter }[] = [];
  /** The state before the first of them. */
  private base?: State;

  constructor(outlet: Outlet) {
    this.outlet = outlet;
  }

  /** Shows the outcome of a command that is not one of the entries. */
  show(command: Command): void {
    const { outlet } = this;
    outlet.state = preview(outlet.state, command);
    if (!opensThread(command)) return;
    const { steps, integers }: Partial<SavedThread<unknown>> = command.do === 'reset' ? {} : readSaved(command.saved);
    outlet.tree.apply({
      do: 'save',
      opened: true,
      steps: Array.isArray(steps) ? steps : [],
      integers: Array.isArray(integers) ? integers : [],
    });
  }

  add(given: Command, waiter?: Waiter): void {
    const { outlet } = this;
    const before = outlet.state;
    // A copy, so that the app's later changes to its objects do not count.
    const command: Command = outlet.files.parse(JSON.stringify(outlet.files.hide(given, new Set())));
    command.redo = given.redo;
    this.show(command);
    this.base ??= before;
    if (command.do === 'stop') this.stopSends();
    if (command.do !== 'cancelQueued' || !this.takeBack(command.messageId)) this.entries.push({ command, waiter });
    if (outlet.state.agentState !== before.agentState) outlet.effects.push(STATE_CHANGE);
    this.settle();
  }

  /** Keeps what was typed, and leaves approvals open, as the engine could not be had. `failure` is how that shows. */
  fail(failure: Partial<State>): void {
    const wasLoading = this.entries.some(({ waiter }) => waiter);
    for (const entry of this.entries) if (entry.command.do === 'respondToTool') entry.command = { do: 'stop' };
    this.stopSends();
    if (wasLoading) this.entries.push({ command: { do: 'stop' } });
    this.outlet.state = { ...this.outcome(), ...failure };
    this.settle();
  }

  get changesThread(): boolean {
    return this.entries.some(({ command }) => command.do !== 'stop' && originOf(command) !== 'options');
  }

  get replacesHistory(): boolean {
    return this.entries.some(({ command }) => command.do === 'setMessages' || opensThread(command));
  }

  get stateBefore(): State {
    return this.base ?? this.outlet.state;
  }

  /** Drops what came before the last command that opens a thread, and reports whether there is one. */
  skipToLastThread(): boolean {
    const last = this.entries.map(({ command }) => opensThread(command)).lastIndexOf(true);
    this.entries.splice(0, last);
    return last >= 0;
  }

  take(): { command: Command; waiter?: Waiter }[] {
    this.base = undefined;
    return this.entries.splice(0);
  }

  private outcome(): State {
    return this.entries.reduce((before, { command }) => preview(before, command), this.stateBefore);
  }

  /** Removes input that waits here, which the core would send before it heard that it is cancelled. */
  private takeBack(messageId: string): boolean {
    const namesIt = (command: Command): boolean => 'messageId' in command && command.messageId === messageId;
    const entry = this.entries.find(({ command }) => command.do === 'send' && namesIt(command));
    if (entry?.command.do !== 'send') return false;
    const { input: _, attachments: __, messageId: ___, ...rest } = entry.command;
    if (rest.toolResults || rest.resume) entry.command = rest;
    for (const { command, waiter } of this.entries) if (namesIt(command)) waiter?.resolve('stopped');
    this.entries = this.entries.filter(({ command }) => !namesIt(command));
    if (this.outlet.state.status === 'loading') this.outlet.state = this.outcome();
    return true;
  }

  private stopSends(): void {
    for (const { command } of this.entries) if (command.do === 'send') command.stopped = true;
  }

  private settle(): void {
    const { status } = this.outlet.state;
    for (const entry of status === 'loading' ? [] : this.entries) {
      entry.waiter?.resolve(status);
      entry.waiter = undefined;
    }
    this.outlet.flush();
  }
}
