// The package does not expose its instance.
let memory: WebAssembly.Memory;
const { instantiate } = WebAssembly;
Object.assign(WebAssembly, {
  async instantiate(module: WebAssembly.Module, imports: WebAssembly.Imports) {
    const instance = await instantiate(module, imports);
    // Node's fetch has an instance too.
    if (instance.exports.agui_call) memory = instance.exports.memory as WebAssembly.Memory;
    return instance;
  },
});

/** The size of the engine's memory, if this module was imported before it loaded. */
export const engineBytes = (): number => memory.buffer.byteLength;
