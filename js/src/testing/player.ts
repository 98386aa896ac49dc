import type { AGUIEvent } from '../types/events.js';
import type { RunAgentInput } from '../types/options.js';
import type { Interrupt } from '../types/state.js';
import type { TransportSink } from '../types/transport.js';
import type { Built, CallPiece, Piece, Reply } from './pieces.js';

/** Yields at each pause. */
export type Playing = Generator<void, void, void>;

const asText = (value: unknown): string => (typeof value === 'string' ? value : JSON.stringify(value));

/** Writes one reply to a sink as an AG-UI run. */
export class Player {
  private readonly sink: TransportSink;
  private readonly run: { threadId: string; runId: string };
  private readonly interrupts: Interrupt[] = [];
  private phase: 'silent' | 'streaming' | 'over' = 'silent';
  private ids = 0;

  constructor(sink: TransportSink, { threadId, runId }: RunAgentInput) {
    this.sink = sink;
    this.run = { threadId, runId };
  }

  *play(reply: Reply): Playing {
    for (const piece of ([] as Piece[]).concat(reply)) {
      if (typeof piece === 'string') yield* this.playBuilt({ piece: 'text', chunks: [piece] });
      else if (piece?.piece) yield* this.playBuilt(piece as Built);
      else this.emit(piece as AGUIEvent);
      if (this.phase === 'over') return;
    }
    const { interrupts } = this;
    this.emit({ type: 'RUN_FINISHED', ...(interrupts.length > 0 && { outcome: { type: 'interrupt', interrupts } }) });
  }

  private *playBuilt(built: Built): Playing {
    switch (built.piece) {
      case 'pause':
        return yield;
      case 'text':
        return yield* this.message('TEXT_MESSAGE', 'assistant', this.newId(), built.chunks);
      case 'reasoning': {
        const messageId = this.newId();
        this.emit({ type: 'REASONING_START', messageId });
        yield* this.message('REASONING_MESSAGE', 'reasoning', messageId, built.chunks);
        return this.emit({ type: 'REASONING_END', messageId });
      }
      case 'call':
        return yield* this.call(built);
      case 'result':
        return this.answer(built.toolCallId, built.result);
      case 'interrupt':
        this.interrupts.push({ id: this.newId(), reason: 'input_required', ...built.interrupt });
        return;
      case 'http':
        if (this.phase !== 'silent') throw new TypeError('httpError() cannot follow events. Use runError() or cut().');
        this.head(built.status, {
          'content-type': typeof built.body === 'string' ? 'text/plain' : 'application/json',
          ...built.headers,
        });
        this.sink.chunk(asText(built.body));
        return this.end();
      case 'cut':
        this.phase = 'over';
        return this.sink.fail(new Error('The script cut the connection.'));
    }
  }

  private *message(kind: string, role: string, messageId: string, chunks: CallPiece['chunks']): Playing {
    this.emit({ type: `${kind}_START`, messageId, role });
    yield* this.deltas({ type: `${kind}_CONTENT`, messageId }, chunks);
    this.emit({ type: `${kind}_END`, messageId });
  }

  private *call({ name, chunks, id: toolCallId = this.newId(), result }: CallPiece): Playing {
    this.emit({ type: 'TOOL_CALL_START', toolCallId, toolCallName: name });
    yield* this.deltas({ type: 'TOOL_CALL_ARGS', toolCallId }, chunks);
    this.emit({ type: 'TOOL_CALL_END', toolCallId });
    if (result !== undefined) this.answer(toolCallId, result);
  }

  private *deltas(event: AGUIEvent, chunks: CallPiece['chunks']): Playing {
    for (const delta of chunks) {
      if (typeof delta !== 'string') yield;
      else if (delta) this.emit({ ...event, delta });
    }
  }

  private answer(toolCallId: string, result: unknown): void {
    this.emit({ type: 'TOOL_CALL_RESULT', messageId: this.newId(), toolCallId, content: asText(result) });
  }

  private emit(event: AGUIEvent): void {
    if (!event?.type)
      throw new TypeError(
        `A reply holds texts, AG-UI events and what builders return, not ${typeof event === 'function' ? 'a function' : asText(event)}.`,
      );
    if (this.phase === 'silent') {
      this.phase = 'streaming';
      this.head(200, { 'content-type': 'text/event-stream' });
      if (event.type !== 'RUN_STARTED') this.emit({ type: 'RUN_STARTED' });
    }
    const namesRun = event.type === 'RUN_STARTED' || event.type === 'RUN_FINISHED';
    this.sink.chunk(`data: ${JSON.stringify({ ...(namesRun && this.run), ...event })}\n\n`);
    if (event.type === 'RUN_FINISHED' || event.type === 'RUN_ERROR') this.end();
  }

  private head(status: number, headers: Record<string, string>): void {
    this.sink.head(status, new Map(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value])));
  }

  private end(): void {
    this.phase = 'over';
    this.sink.end();
  }

  // The run's id keeps these apart from those of another script on the same thread.
  private newId(): string {
    return `${this.run.runId}-${++this.ids}`;
  }
}
