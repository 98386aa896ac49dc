import type { Effect, EmitEffect, RequestEffect, ToolEffect } from '../agent/effect-types.js';
import type { Effects } from '../agent/effects.js';
import type { Session } from '../agent/session.js';
import type { Settings } from '../agent/settings.js';
import { messageOf, report } from '../errors.js';
import { requireJson } from '../json.js';
import type { Platform } from '../platform.js';
import type { DecodeMemory } from '../types/endpoint.js';
import type { AGUIExecutableTool, BackendToolHandler, FrontendToolHandler, StandardIssue } from '../types/tools.js';
import { standardOf } from './configuration.js';
import { decodeFrames } from './decode.js';
import { Attempt } from './request.js';

/** Carries out one agent's effects, and tells the core how that went. */
export class Runner {
  private readonly effects: Effects;
  private readonly session: Session;
  private readonly platform: Platform;
  private readonly settings: Settings;
  private readonly timers = new Map<number, ReturnType<typeof setTimeout>>();
  /** How to abort each request and handler under way. */
  private readonly aborts = new Map<number, () => void>();
  private pieces: string[] = [];
  private decodeMemory!: DecodeMemory;

  constructor(effects: Effects) {
    this.effects = effects;
    this.session = effects.session;
    this.platform = effects.engine.platform;
    this.settings = effects.settings;
  }

  /** Whether a request, timer or handler is under way. */
  isWorking(): boolean {
    return this.timers.size + this.aborts.size > 0;
  }

  run(effect: Effect): void {
    const { id } = effect;
    switch (effect.do) {
      case 'timer':
        this.startTimer(id, effect.ms);
        break;
      case 'release':
        this.release(id);
        break;
      case 'continue':
        this.session.answer({ do: 'continue', id });
        break;
      case 'request':
        this.request(effect);
        break;
      case 'emit':
        this.emit(effect);
        break;
      case 'prepare':
        void this.work(id, () =>
          this.settings.options.prepareRequest?.(this.session.outlet.files.parse(effect.body as string)),
        );
        break;
      case 'decode':
        this.session.feed(id, decodeFrames(this.settings.endpoint(), effect, this.decodeMemory));
        break;
      case 'page':
        void this.work(id, () => {
          const body = JSON.parse((effect.body ?? '').trim());
          const read = this.settings.endpoint().history?.read;
          return read ? read(body) : body;
        });
        break;
      case 'settle':
        this.effects.settle(effect);
        break;
      case 'render':
        void this.work(id, () =>
          Promise.all(Array.from(this.settings.views, (view) => view.rendered?.())).then(() => {}),
        );
        break;
      default:
        void this.work(id, async (signal) => requireJson(await this.callTool(effect, signal)));
    }
  }

  releaseAll(): void {
    this.pieces = [];
    if (!this.timers.size && !this.aborts.size) return;
    for (const id of Array.from(this.timers.keys()).concat(Array.from(this.aborts.keys()))) this.release(id);
  }

  private startTimer(id: number, ms: number): void {
    const { whenOnline } = this.platform;
    const ring = (): unknown => this.timers.get(id) === timer && this.session.answer({ do: 'timer', id });
    const timer = setTimeout(whenOnline ? () => whenOnline(ring) : ring, ms);
    this.timers.set(id, timer);
  }

  private release(id: number): void {
    const abort = this.aborts.get(id);
    clearTimeout(this.timers.get(id));
    this.timers.delete(id);
    this.aborts.delete(id);
    try {
      abort?.();
    } catch (thrown) {
      report(thrown);
    }
  }

  private request(effect: RequestEffect): void {
    const attempt = new Attempt(effect.id, this.session, this.effects.engine);
    if (effect.body && !effect.route) this.pieces = this.session.outlet.files.pieces(effect.body);
    if (effect.decodes) this.decodeMemory = { runId: '', ...effect.about } as DecodeMemory;
    if (effect.route !== 'cancel') this.aborts.set(effect.id, attempt.abort);
    void attempt.start(effect, this.pieces, this.settings);
  }

  /** Runs the app's code, and reports its outcome unless the core has lost interest. */
  private async work(id: number, job: (signal: AbortSignal) => unknown): Promise<void> {
    const aborter = this.platform.createAborter();
    this.aborts.set(id, () => aborter.abort());
    const finish = (outcome: { result?: unknown; error?: string }): void => {
      if (aborter.signal.aborted) return;
      this.aborts.delete(id);
      this.session.answer({ do: 'done', id, ...outcome });
    };
    try {
      finish({ result: await job(aborter.signal) }); // which throws if the result is not JSON
    } catch (cause) {
      finish({ error: messageOf(cause) });
    }
  }

  private async callTool(effect: ToolEffect, signal: AbortSignal): Promise<unknown> {
    const { toolCallId, toolCallName: toolName } = effect;
    const find = (): AGUIExecutableTool => {
      // The core has then decided by other settings, perhaps without an approval.
      const objection = this.session.configure();
      if (objection) throw objection;
      const tool = this.settings.tools().get(toolName);
      if (!tool) throw new Error(`The tool ${toolName} is no longer registered.`);
      return tool;
    };
    let { args } = effect;
    if (effect.do === 'transform') return (find().handler as BackendToolHandler)(args, effect.result);
    const standard = standardOf(find());
    if (standard) {
      const checked = await standard.validate(args);
      if (checked.issues) throw new Error(`Invalid arguments: ${checked.issues.map(describeIssue).join('; ')}`);
      if (effect.do === 'validate' || signal.aborted) return;
      args = checked.value;
    }
    if (effect.claim) {
      await this.effects.persistence?.keeper?.claim(effect.claim, () =>
        this.session.answer({ do: 'done', id: effect.id, taken: true }),
      );
      if (signal.aborted) return;
    }
    return (find().handler as FrontendToolHandler)(args, { toolCallId, toolName, signal });
  }

  private emit({ id, name, payload }: EmitEffect): void {
    const promises: Promise<unknown>[] = [];
    this.effects.listening = id;
    for (const listener of Array.from(this.settings.listeners.get(name) ?? [])) {
      try {
        const returned = listener(payload) as PromiseLike<unknown> | undefined;
        if (typeof returned?.then === 'function') promises.push(Promise.resolve(returned).catch(report));
      } catch (thrown) {
        report(thrown);
      }
    }
    this.effects.listening = 0;
    if (id) void this.work(id, () => Promise.all(promises).then(() => {}));
  }
}

function describeIssue({ message, path = [] }: StandardIssue): string {
  const keys = path.map((step) => String(typeof step === 'object' ? step.key : step));
  return `${['args', ...keys].join('.')}: ${message}`;
}
