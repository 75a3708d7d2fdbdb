// Compiles part of a running JavaScript program to WebAssembly, for one arrangement of its objects. The source stays the
// only statement of the logic: each function can go on running as JavaScript too, on the same state.
//
// It is a partial evaluator. It follows each entry through the real objects, so that all which is fixed (who is wired to
// whom, which method that means, constants, captured variables) is settled now. What remains is arithmetic on the fields
// that change, at known addresses. A function that uses more of the language is called in JavaScript, so it is never
// wrong to write one: the generated file lists them, with the reasons.
//
// It trusts the source's types, and that NaN is never a value. docs/processor.md lists the other rules that a model must
// keep, and which of them are checked. Two shape everything here:
// - A field that starts as a whole number stays whole, unless compiled code itself makes it a fraction. One that is to
//   hold fractions must start as -0, or as one of them.
// - A property that holds an object keeps it, unless a method of its own class assigns another.
import initWabt from "wabt";
import { Calls } from "./calls.ts";
import { Choices } from "./choices.ts";
import { Lessons, type Model, type Pass } from "./context.ts";
import { Glue } from "./glue.ts";
import { type Cell, Layout } from "./layout.ts";
import { ObjectGraph } from "./object-graph.ts";

const MOST_PASSES = 30;
const PAGE_BYTES = 0x10000;

/** The parts of a `CompiledModel`, with `link` as text. */
export interface Compilation {
  readonly code: Uint8Array;
  readonly slotCount: number;
  readonly link: string;
}

export async function compileModel(model: Model): Promise<Compilation> {
  const { source, root } = model;
  const graph = new ObjectGraph([root]);
  const shared = new ObjectGraph(source.topLevelNames.map(source.read));
  const lessons = new Lessons();
  let cells: Iterable<Cell> = [];
  for (let passes = 0; passes < MOST_PASSES; passes++) {
    const layout = new Layout(graph, model, cells);
    const pass = {
      model,
      graph,
      shared,
      lessons,
      layout,
      choices: new Choices(graph, layout),
      glue: new Glue(graph, root),
    };
    const calls = new Calls(pass);
    lessons.hasNews = false;
    const entries = Object.entries(model.entries).map(([name, action]) => calls.writeEntry(name, action));
    if (!lessons.hasNews && layout.isAsExpected) return assemble(pass, entries, calls);
    cells = layout.cells.values();
  }
  throw new Error(`The model's types have not settled after ${MOST_PASSES} passes.`);
}

async function assemble({ model, layout, glue }: Pass, entries: string[], calls: Calls): Promise<Compilation> {
  const functions = new Map([...calls.written.values()].map(({ name, text }) => [name, text]));
  const called = new Set(entries.flatMap(calleesOf));
  for (const name of called) for (const callee of calleesOf(functions.get(name) ?? "")) called.add(callee);
  const imports = [...glue.imports.values()].filter(({ name }) => called.has(`$${name}`));
  const pages = model.buffer.byteLength / PAGE_BYTES;
  const text = [
    `(import "env" "memory" (memory ${pages} ${pages}))`,
    `(import "env" "table" (table ${glue.slots.length} ${glue.slots.length} funcref))`,
    ...imports.map(({ name, parameters, result = "" }) => {
      return `(import "env" "${name}" (func $${name} (param ${parameters.join(" ")}) (result ${result})))`;
    }),
    ...entries,
    ...[...called].map((name) => functions.get(name) ?? ""),
    ...[...layout.data].map(([address, bytes]) => {
      return `(data (i32.const ${address}) "${Buffer.from(bytes).toString("hex").replace(/../g, "\\$&")}")`;
    }),
  ].join("\n");
  const module = (await initWabt()).parseWat("model.wat", text);
  module.resolveNames();
  module.validate();
  const code = module.toBinary({}).buffer;
  return { code, slotCount: glue.slots.length, link: glue.format(layout, imports) };
}

function calleesOf(text: string): string[] {
  return text.match(/(?<=\(call )\$[^\s)]+/g) ?? [];
}
