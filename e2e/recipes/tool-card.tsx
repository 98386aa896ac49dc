import { Messages, type ToolCallProps, type UseAgentResult, useTool } from 'agui-wasm/react';
import type { ReactNode } from 'react';

function WeatherCard({ part }: ToolCallProps): ReactNode {
  if (part.status === 'output-error') return <p>No forecast: {part.error}</p>;
  if (part.status !== 'output-available') return <p>Looking up {part.args.city}…</p>;
  return <p>{`${part.args.city}: ${part.result.celsius} °C`}</p>;
}

export function Forecasts({ agent }: { agent: UseAgentResult }): ReactNode {
  useTool(agent, { name: 'weather', render: WeatherCard });
  return <Messages agent={agent} />;
}
