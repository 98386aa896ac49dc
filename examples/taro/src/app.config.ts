export default defineAppConfig({
  pages: ['pages/home/index', 'pages/chat/index'],
  window: { navigationBarTitleText: '智能助手' },
});
