/* biome-ignore-all lint/correctness/useHookAtTopLevel: these are Vue's composables, not React's hooks. */
import { type UseAgentResult, useTool } from '../../agui';

const NO_ARGUMENTS = { type: 'object', properties: {} };
const TEXT = { type: 'string' };

export const TITLES: Record<string, string> = { get_local_time: '读取时间', get_screen_size: '读取屏幕尺寸' };

/** The agent is offered these for as long as the page is open. */
export function useTools(agent: UseAgentResult): void {
  useTool(agent, {
    name: 'get_local_time',
    type: 'frontend',
    description: '用户的本地时间',
    parameters: NO_ARGUMENTS,
    handler: () => new Date().toString(),
  });
  useTool(agent, {
    name: 'get_screen_size',
    type: 'frontend',
    description: '用户的屏幕尺寸',
    parameters: NO_ARGUMENTS,
    handler() {
      const { screenWidth, screenHeight } = uni.getWindowInfo();
      return { width: screenWidth, height: screenHeight };
    },
  });
  useTool(agent, {
    name: 'send_email',
    type: 'frontend',
    description: '用户同意后，假装发送一封邮件',
    parameters: { type: 'object', properties: { to: TEXT, subject: TEXT, body: TEXT }, required: ['to'] },
    needsApproval: true,
    handler: ({ to }) => `已假装发给 ${to}`,
  });
}
