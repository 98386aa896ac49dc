const NO_ARGUMENTS = { type: 'object', properties: {} };

/**
 * The tools that run on the phone.
 * @param {import('agui-wasm/miniprogram').Agent} agent
 * @returns {import('agui-wasm/miniprogram').FrontendTool[]}
 */
exports.toolsFor = (agent) => [
  {
    name: 'get_local_time',
    type: 'frontend',
    description: "The user's local time",
    parameters: NO_ARGUMENTS,
    handler: () => new Date().toString(),
  },
  {
    name: 'get_screen_size',
    type: 'frontend',
    description: "The size of the user's screen",
    parameters: NO_ARGUMENTS,
    handler() {
      const { screenWidth, screenHeight } = wx.getWindowInfo();
      return { width: screenWidth, height: screenHeight };
    },
  },
  {
    name: 'set_accent_color',
    type: 'frontend',
    description: "Changes the page's accent color",
    parameters: { type: 'object', properties: { color: { enum: ['teal', 'violet'] } }, required: ['color'] },
    followUp: false,
    handler({ color }) {
      // No page may be showing this thread. In the state, the color is also stored with it.
      agent.setAgentState('accent', color);
      return { color };
    },
  },
  {
    name: 'send_email',
    type: 'frontend',
    description: 'Sends an email once the user has approved it',
    parameters: {
      type: 'object',
      properties: { to: { type: 'string' }, subject: { type: 'string' }, body: { type: 'string' } },
      required: ['to', 'subject', 'body'],
    },
    needsApproval: true,
    handler: ({ to }) => ({ pretendedToSendTo: to }),
  },
];
