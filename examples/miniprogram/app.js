// threads.rename and threads.remove call flatMap, which is newer than ES2017.
if (!Array.prototype.flatMap) {
  Object.defineProperty(Array.prototype, 'flatMap', {
    value(map) {
      return [].concat(...this.map(map));
    },
  });
}

App({});
