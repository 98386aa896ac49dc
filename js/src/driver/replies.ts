import { type Command, opensThread } from '../agent/commands.js';
import type { CancelEffect, Effect, SaveEffect } from '../agent/effect-types.js';
import type { Outlet } from '../agent/outlet.js';
import { REPEAT, type Reply } from '../engine/abi.js';
import { applyChanges, type Repeat, repeater, Unread } from './changes.js';

/** Takes the core's replies apart, into an outlet's state and effects. */
export class Replies {
  private readonly outlet: Outlet;
  private lastList: unknown[] = [];
  private repeat?: Repeat;
  private unread?: Unread;
  private isRepeatUnread = false;

  constructor(outlet: Outlet) {
    this.outlet = outlet;
  }

  /** Takes a reply, which may be to a command. Nobody hears of it until `flush`. */
  receive({ kind, data, body }: Reply, command?: Command): void {
    const { outlet } = this;
    if (outlet.isFrozen) {
      this.unread = undefined;
      this.isRepeatUnread = outlet.isFrozen = false;
    }
    let saved: SaveEffect | undefined;
    if (kind === REPEAT) this.addText(data);
    else if (data) {
      const list = outlet.files.parse(data);
      if (typeof list[list.length - 1] === 'string') this.addText(list.pop());
      else if (list.some(Array.isArray)) this.change(list, command);
      for (const entry of list as (Effect | SaveEffect | CancelEffect | [])[]) {
        if (Array.isArray(entry)) continue;
        if (entry.do === 'save') {
          saved = entry;
          outlet.tree.apply(entry);
        } else if (entry.do === 'cancel') {
          outlet.cancel();
        } else {
          if (body && (entry.do === 'request' || entry.do === 'prepare' || entry.do === 'page')) entry.body = body;
          outlet.effects.push(entry);
        }
      }
    }
    outlet.observer?.(saved, command);
  }

  private addText(text: string): void {
    this.repeat ??= repeater(this.outlet.peek, this.lastList);
    this.outlet.peek = this.repeat(this.outlet.peek, text, this.isRepeatUnread);
    this.isRepeatUnread = true;
  }

  private change(list: unknown[], command?: Command): void {
    this.lastList = list;
    this.repeat = undefined;
    this.isRepeatUnread = false;
    // The storage may still hold what it has peeked at of the thread that is left.
    if (!this.unread || (command && opensThread(command))) this.unread = new Unread();
    this.outlet.peek = applyChanges(this.outlet.peek, list, this.unread);
  }

  /** Lets go of the last reply, as no other will follow it. */
  forget(): void {
    this.lastList = [];
    this.repeat = this.unread = undefined;
  }
}
