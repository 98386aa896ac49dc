import type { Outcome, Workload } from '../workloads/workload.js';

/** One turn. It is all that is timed, so whatever takes work to read is a getter of the outcome. */
export type Turn = () => Promise<Outcome>;

/** Sets a client up through its public API, with a subscriber. There is no turn if it cannot do the workload. */
export type Client = (work: Workload) => Promise<Turn | undefined>;

export const ignore = (): void => {};

/** An attachment in AG-UI's form. */
export const imagePart = (value: string) =>
  ({ type: 'image', source: { type: 'data', value, mimeType: 'image/png' } }) as const;

/** The history in AG-UI's form. */
export const historyOf = ({ history, earlierFile }: Workload) =>
  history.map((message, index) =>
    earlierFile && !index
      ? {
          id: message.id,
          role: 'user' as const,
          content: [{ type: 'text' as const, text: message.content }, imagePart(earlierFile)],
        }
      : message,
  );
