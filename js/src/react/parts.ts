/* biome-ignore-all lint/correctness/noComponentHookFactories: each platform's entry calls this once. */

import { createElement as h, memo, type ReactNode, useContext, useReducer, useRef, useState } from 'react';
import type { AnyTools, ToolSet } from '../types/declared.js';
import type { Message, Part, ToolCallPart } from '../types/messages.js';
import type { PartProps } from '../types/views.js';
import type { Watched } from '../views/cell.js';
import type { Elements } from '../views/elements.js';
import { callProps, PLAIN_STYLE, type PlainPart, plainPart } from '../views/parts.js';
import { streamOf } from '../views/row.js';
import { useCommitEffect } from './commit-effect.js';
import { Provided } from './hooks.js';
import { renderers } from './lending.js';
import { useCell, useIsServerRender } from './use-cell.js';

export type PartsProps<Tools extends ToolSet = AnyTools> = {
  message: Message<Tools> | Pick<Message<Tools>, 'parts'>;
} & {
  [Type in keyof PartProps]?: (props: PartProps<Tools>[Type]) => ReactNode;
};

type Draw = (props: never) => ReactNode;

interface PartViewProps<Shown = Part> {
  part: Shown;
  draw?: Draw;
}

/** The function is called, not mounted, so that an inline one keeps its elements and the state of its hooks. */
const Drawn = ({ draw, props }: { draw: Draw; props: object }): ReactNode => draw(props as never);

export function createParts({
  box,
  rewrite,
}: Elements): <Tools extends ToolSet = AnyTools>(props: PartsProps<Tools>) => ReactNode {
  function Plain({ text, attributes }: PlainPart): ReactNode {
    const ref = useRef(null);
    const [first] = useState(text);
    const written = useRef(first);
    useCommitEffect(() => {
      if (text !== written.current) rewrite?.(ref.current, written.current, text);
      written.current = text;
    });
    return h(box as 'div', { ...attributes, ref, style: PLAIN_STYLE }, rewrite ? first : text);
  }

  function show({ part, draw }: PartViewProps, props: object, key?: number): ReactNode {
    if (draw) return h(Drawn, { key, draw, props });
    const plain = plainPart(part);
    return plain ? h(Plain, plain) : null;
  }

  const PartView = memo((props: PartViewProps) => show(props, { part: props.part }));

  const CallView = memo(({ part, draw }: PartViewProps<ToolCallPart>) => {
    const scope = useContext(Provided);
    const cell = scope && renderers.of(scope.inner, part.name);
    const known = useCell(cell);
    // `useCell` listens only after the first paint, and a `useTool` above lends its function before that.
    const [, rerender] = useReducer((count: number) => count + 1, 0);
    useCommitEffect(() => (cell as Watched<unknown> | undefined)?.subscribe(rerender), [cell]);
    // No effect runs on a server, so it has known of no tool.
    const renderer = useIsServerRender() ? undefined : known;
    return show({ part, draw: renderer?.render ?? draw }, callProps(part, scope?.methods), renderer?.key);
  });

  return function Parts(props: PartsProps) {
    const { parts } = useCell(streamOf(props.message)) ?? props.message;
    return parts.map((part) =>
      h((part.type === 'tool_call' ? CallView : PartView) as typeof PartView, {
        key: `${part.type} ${part.id}`,
        part,
        draw: props[part.type],
      }),
    );
  } as never;
}
