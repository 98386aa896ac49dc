import { type ReactNode, useContext, useEffect, useMemo } from 'react';
import { internalsOf, type Loan } from '../agent/handle.js';
import { type AnyAgent, missingAgent } from '../binding.js';
import type { UseTool } from '../types/use-tool.js';
import type { ScopedContext, ShownTool } from '../types/views.js';
import { watched } from '../views/cell.js';
import { contextLoan } from '../views/loans.js';
import { Renderers } from '../views/renderers.js';
import { useCommitEffect } from './commit-effect.js';
import { Provided } from './hooks.js';

export const renderers = /* @__PURE__ */ new Renderers<ReactNode>(watched);

function useLoan(agent: AnyAgent | undefined, loanFor: (owner: object) => Loan): void {
  const provided = useContext(Provided);
  const internals = internalsOf(agent ?? provided?.methods ?? missingAgent());
  // An owner for each agent, as the loan to the next begins before that to the last has ended.
  const owner = useMemo(() => ({ internals, loan: undefined as Loan | undefined }), [internals]);
  useCommitEffect(() => {
    owner.loan = loanFor(owner);
    owner.internals.lend(owner, owner.loan);
  });
  useEffect(() => () => owner.loan && owner.internals.lend(owner, owner.loan, true), [owner]);
}

/** Offers a tool, and shows its calls, for as long as the component is mounted. The one from the newest render is used. */
export const useTool: UseTool<ReactNode> = (first: unknown, second?: unknown): void => {
  const tool = (second ?? first) as ShownTool<ReactNode>;
  useLoan(second ? (first as AnyAgent) : undefined, (owner) => renderers.loan(owner, tool));
};

/** Adds to the context of requests for as long as the component is mounted. */
export function useAgentContext(context: ScopedContext, agent?: AnyAgent): void {
  useLoan(agent, (owner) => contextLoan(owner, context));
}
