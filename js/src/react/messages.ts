/* biome-ignore-all lint/correctness/noComponentHookFactories: each platform's entry calls this once. */

import {
  type ComponentPropsWithoutRef,
  createElement as h,
  memo,
  type ReactNode,
  useCallback,
  useState,
  useSyncExternalStore,
} from 'react';
import type { AnyTools, ToolSet } from '../types/declared.js';
import type { Message } from '../types/messages.js';
import type { AgentWith } from '../types/views.js';
import { watched } from '../views/cell.js';
import type { Elements } from '../views/elements.js';
import { type Contents, type Group, groupStyle, isGroup, ROW_HEIGHT } from '../views/groups.js';
import { isSpoken, type Row } from '../views/row.js';
import { Rows } from '../views/rows.js';
import { useCommitEffect } from './commit-effect.js';
import type { PartsProps } from './parts.js';
import { AgentProvider } from './provider.js';
import { type Scope, useScope } from './scope.js';
import { useCell, useIsServerRender } from './use-cell.js';

type Draw = (message: Message) => ReactNode;

export interface MessagesProps<Tools extends ToolSet = AnyTools>
  extends Omit<ComponentPropsWithoutRef<'div'>, 'children'> {
  agent?: AgentWith<Tools>;
  /** In pixels, the guess for a row that has never been on screen. The default is 80. */
  rowHeight?: number;
  /** Every row renders again when this is another function. */
  children?: (message: Message<Tools>) => ReactNode;
}

interface Look {
  draw: Draw;
  rowHeight: number;
}

let lastKey = 0;

/** Another thread gets other rows in the very render that names it. */
function useRows({ inner, feed, initial, preview }: Scope): { rows: Rows; key: number } {
  const subscribe = useCallback((listener: () => void) => feed.listen('threadId', listener), [feed]);
  const threadId = useSyncExternalStore(
    subscribe,
    () => feed.getState().threadId,
    () => initial.threadId,
  );
  const state = useIsServerRender() ? initial : feed.getState();
  const listFor = () => ({ inner, preview, rows: new Rows(watched, state), key: ++lastKey });
  let [list, setList] = useState(listFor);
  if (list.inner !== inner || !list.rows.isOf(threadId) || (preview && preview !== list.preview)) {
    list = listFor();
    setList(list);
  }
  const { rows } = list;
  useCommitEffect(() => {
    const show = (): void => {
      if (rows.isOf(feed.getState().threadId)) rows.show(feed.getState());
    };
    const stops = [feed.listen('messages', show), feed.listen('threadId', show)];
    show();
    return () => {
      for (const stop of stops) stop();
    };
  }, [feed, rows]);
  return list;
}

export function createMessages(
  elements: Elements,
  Parts: (props: PartsProps) => ReactNode,
): <Tools extends ToolSet = AnyTools>(props: MessagesProps<Tools>) => ReactNode {
  const box = elements.box as 'div';
  const plainRow: Draw = (message) => isSpoken(message) && h(box, { 'data-role': message.role }, h(Parts, { message }));

  const membersOf = ({ members }: Contents, look: Look): ReactNode =>
    members.map((member) =>
      isGroup(member)
        ? h(GroupView, { key: member.key, group: member, ...look })
        : h(RowView, { key: member.key, row: member, draw: look.draw }),
    );

  const RowView = memo(({ row, draw }: { row: Row; draw: Draw }) => draw(useCell(row.shown)));

  const GroupView = memo(({ group, ...look }: Look & { group: Group }): ReactNode => {
    const contents = useCell(group.contents);
    return h(box, { style: groupStyle(contents, look.rowHeight) }, membersOf(contents, look));
  });

  const Root = ({ rows, ...look }: Look & { rows: Rows }): ReactNode => membersOf(useCell(rows.root.contents), look);

  function List({ children: draw = plainRow, rowHeight = ROW_HEIGHT, ...rest }: MessagesProps): ReactNode {
    const { rows, key } = useRows(useScope());
    return h(box, rest, h(Root, { key, rows, draw, rowHeight }));
  }

  return function Messages({ agent, ...props }: MessagesProps) {
    return agent ? h(AgentProvider, { agent }, h(List, props)) : h(List, props);
  } as never;
}
