// Thousands of times a frame, generated code needs the model: for a device, an alarm or an interrupt. In JavaScript that
// would take half of a game's time. So the build compiles those paths, from their one source, to WebAssembly.
import { SharedFields } from "./shared-fields.ts";

/** What `scripts/model-compiler` makes. */
export interface CompiledModel {
  /** A WebAssembly module, as base64. */
  readonly code: string;
  readonly slotCount: number;
  /** Moves the fields of `root` and its parts that the code uses, and returns the functions that it imports. */
  link(root: object, fields: SharedFields): WebAssembly.ModuleImports;
}

const modules = new WeakMap<CompiledModel, WebAssembly.Module>();

/** Returns the compiled functions. `root` must be newly made, and wired as the one that was compiled. */
export function linkModel(model: CompiledModel, root: object, memory: WebAssembly.Memory): WebAssembly.Exports {
  const module = modules.get(model) ?? new WebAssembly.Module(fromBase64(model.code));
  modules.set(model, module);
  const table = new WebAssembly.Table({ element: "anyfunc", initial: model.slotCount, maximum: model.slotCount });
  const imports = model.link(root, new SharedFields(memory.buffer, table));
  return new WebAssembly.Instance(module, { env: { ...imports, memory, table } }).exports;
}

function fromBase64(text: string): Uint8Array<ArrayBuffer> {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = characters.charCodeAt(i);
  return bytes;
}
