import { Code, Op, pushUnsigned } from "./code.ts";

/** Every function takes some i32s and returns one. */
export interface Signature {
  readonly name: string;
  readonly parameterCount: number;
  /** Where it goes in the shared table. One of the module's own that has no place there is exported. */
  readonly tableIndex?: number;
}

export interface FunctionDefinition extends Signature {
  readonly code: Code;
}

enum Section {
  Custom = 0,
  Type = 1,
  Import = 2,
  Function = 3,
  Export = 7,
  Element = 9,
  Code = 10,
}

enum Kind {
  Function,
  Table,
  Memory,
}

const MAGIC_AND_VERSION = [0x00, 0x61, 0x73, 0x6d, 1, 0, 0, 0];
const I32 = 0x7f;
const FUNCREF = 0x70;
const FUNCTION_TYPE = 0x60;
const AT_LEAST = 0;
const BETWEEN = 1;
const HINT_BYTES = 1;
export const MOST_PARAMETERS: number = 5;

/**
 * How a module begins (WebAssembly core specification, 5.5). It takes `imports`, `memory` and `table` from `env`.
 * Imported functions are numbered from 0, and its own after them.
 */
export interface Header {
  readonly bytes: readonly number[];
  readonly imports: readonly Signature[];
}

export function encodeHeader(imports: readonly Signature[], memoryPages: number): Header {
  const types = Array.from({ length: MOST_PARAMETERS + 1 }, (_, count) => {
    return [FUNCTION_TYPE, count, ...new Array(count).fill(I32), 1, I32];
  });
  const imported = [
    ...imports.map(({ name, parameterCount }) => importOf(name, [Kind.Function, parameterCount])),
    importOf("table", [Kind.Table, FUNCREF, AT_LEAST, 0]),
    importOf("memory", [Kind.Memory, BETWEEN, memoryPages, memoryPages]),
  ];
  const bytes = MAGIC_AND_VERSION.concat(section(Section.Type, types), section(Section.Import, imported));
  return { bytes, imports };
}

export function encodeModule(
  { bytes, imports }: Header,
  functions: readonly FunctionDefinition[],
): Uint8Array<ArrayBuffer> {
  const exported: number[][] = [];
  const elements: number[][] = [];
  for (const [index, { name, tableIndex }] of [...imports, ...functions].entries()) {
    if (tableIndex !== undefined) elements.push([0, ...constant(tableIndex), 1, index]);
    else if (index >= imports.length) exported.push([...text(name), Kind.Function, index]);
  }
  const types = functions.map(({ parameterCount }) => [parameterCount]);
  return new Uint8Array(
    bytes.concat(
      section(Section.Function, types),
      section(Section.Export, exported),
      section(Section.Element, elements),
      hintSection(functions, imports.length),
      section(Section.Code, functions.map(bodyOf)),
    ),
  );
}

/** Every path through a body returns for itself. */
function bodyOf(definition: FunctionDefinition): number[] {
  return sized(localsOf(definition).concat(definition.code.bytes, [Op.Unreachable, Op.End]));
}

function localsOf({ code, parameterCount }: FunctionDefinition): number[] {
  return [1, ...unsigned(Math.max(0, code.localCount - parameterCount)), I32];
}

/** By the branch hinting proposal. An engine that does not know it passes over the section. */
function hintSection(functions: readonly FunctionDefinition[], importCount: number): number[] {
  const bytes = text("metadata.code.branch_hint");
  pushUnsigned(bytes, functions.length);
  for (const [index, definition] of functions.entries()) {
    const { hints } = definition.code;
    const start = localsOf(definition).length;
    pushUnsigned(bytes, importCount + index);
    pushUnsigned(bytes, hints.length);
    for (let i = 0; i < hints.length; i++) {
      pushUnsigned(bytes, start + hints[i][0]);
      bytes.push(HINT_BYTES, hints[i][1]);
    }
  }
  return [Section.Custom].concat(sized(bytes));
}

function importOf(name: string, description: number[]): number[] {
  return text("env").concat(text(name), description);
}

function constant(value: number): number[] {
  const code = new Code();
  code.emit(value);
  return [...code.bytes, Op.End];
}

function section(id: Section, items: number[][]): number[] {
  return [id].concat(sized(unsigned(items.length).concat(...items)));
}

function text(ascii: string): number[] {
  return sized(ascii.split("").map((character) => character.charCodeAt(0)));
}

function sized(bytes: number[]): number[] {
  return unsigned(bytes.length).concat(bytes);
}

function unsigned(value: number): number[] {
  const bytes: number[] = [];
  pushUnsigned(bytes, value);
  return bytes;
}
