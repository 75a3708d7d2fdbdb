import { InputError } from "../../board/errors.ts";
import { type DataType, decodeScalar, isScalar, type ScalarType, wrapInteger } from "./data-types.ts";
import { Attribute, Tag } from "./dwarf/codes.ts";
import type { Entry, Unit } from "./dwarf/debug-info.ts";
import { isLinked } from "./dwarf/linking.ts";
import { STRUCTS, TypeReader } from "./dwarf/types.ts";
import { baseName } from "./source-paths.ts";

const DW_OP_ADDR = 0x03;
const DW_OP_ADDRX = 0xa1;
const SCOPES = [Tag.Namespace, Tag.Subprogram, Tag.LexicalBlock, Tag.EnumerationType, ...STRUCTS];

/** What a name in a compiled game stands for. */
export type Global =
  | { readonly kind: "variable"; readonly type: DataType; readonly address: number }
  /** An enum value, or a constant that has no place in memory. */
  | { readonly kind: "constant"; readonly type: ScalarType; readonly value: number };

/** The entries of some units, by their own names. */
interface Index {
  readonly values: Map<string, Entry[]>;
  readonly structs: Map<string, Entry[]>;
}

/**
 * A game's globals, statics and enum values by name. The game's own units are searched before the libraries': they are
 * a small part of the whole, and a library's static must not get in the way of the author's.
 */
export class Globals {
  private readonly indexes: Index[] = [];
  private readonly types = new TypeReader((declaration) => this.findDefinition(declaration));

  /** `tiers` are groups of units, in the order in which to search them. */
  constructor(private readonly tiers: readonly (readonly Unit[])[]) {}

  /** The names of the game's own units, and with `all` the libraries' too. For suggestions and completion. */
  names(all: boolean = false): string[] {
    const tiers = all ? this.tiers : this.tiers.slice(0, 1);
    const names = tiers.flatMap((_, tier) => [...this.index(tier).values.keys()]);
    return [...new Set(names)].filter((name) => /^(?!__)[\w$]+$/.test(name));
  }

  /** Those of the names that are declared in these files, rather than in the headers that they include. */
  namesDeclaredIn(files: ReadonlySet<string>): string[] {
    return this.names().filter((name) =>
      this.index(0)
        .values.get(name)
        ?.some((entry) => files.has(fileOf(entry) ?? "")),
    );
  }

  /**
   * `name` may have any of the namespaces, classes, enums and functions around it in front, and the file before those:
   * `TITLE`, `Mode::TITLE`, `loop::count`, `enemies::count` for a static of enemies.cpp. Throws an `InputError` if it
   * could mean several things, or if the compiler has removed it.
   */
  find(name: string): Global | undefined {
    const wanted = name.split("::").filter(Boolean);
    let isKnown = false;
    for (let tier = 0; tier < this.tiers.length; tier++) {
      const entries = (this.index(tier).values.get(wanted.at(-1) ?? "") ?? []).filter((entry) =>
        isCalled(entry, wanted),
      );
      const found = this.choose(name, wanted, entries);
      if (found) return found;
      // What the game itself defines is not to be mistaken for a library's variable of the same name.
      isKnown ||= entries.length > 0;
      if (entries.some((entry) => !entry.has(Attribute.Declaration))) break;
    }
    if (!isKnown) return undefined;
    throw new InputError(
      `The compiler has optimised "${name}" away, so it has no place in memory. Use it in the game, or make it volatile.`,
    );
  }

  private choose(name: string, wanted: readonly string[], entries: readonly Entry[]): Global | undefined {
    const present = entries.flatMap((entry) => {
      const global = this.describe(entry);
      return global ? [{ entry, global }] : [];
    });
    const visible = present.filter(({ entry }) => visibleDepth(entry) <= wanted.length);
    const choices = visible.length > 0 ? visible : present;
    // A header's constant is in every unit that includes it, with an address in some and only a value in others.
    const constants = choices.filter(({ global }) => global.kind === "constant");
    const paths = new Set(choices.map(({ entry }) => declaredAt(entry)));
    const meanings = new Map(
      (constants.length > 0 && paths.size === 1 ? constants : choices).map((choice) => [
        meaningOf(choice.global),
        choice,
      ]),
    );
    if (meanings.size <= 1) return [...meanings.values()][0]?.global;
    const names = [...meanings.values()].map(({ entry }) => fullPath(entry).join("::"));
    throw new InputError(`The game has several things called "${name}". Write one of: ${names.join(", ")}.`);
  }

  private describe(entry: Entry): Global | undefined {
    const type =
      entry.tag === Tag.Enumerator && entry.parent ? this.types.read(entry.parent) : this.types.typeOf(entry);
    const address = addressOf(entry);
    if (address !== undefined && isLinked(address)) return { kind: "variable", type, address };
    const value = entry.holderOf(Attribute.ConstValue)?.value(Attribute.ConstValue);
    if (!isScalar(type) || value === undefined || typeof value === "string") return undefined;
    if (typeof value === "number" && type.kind !== "float") {
      return {
        kind: "constant",
        type,
        value: wrapInteger(value, type.bytes, type.kind !== "pointer" && type.isSigned),
      };
    }
    const bytes = typeof value === "number" ? new Uint8Array(Uint32Array.of(value).buffer) : value;
    return bytes.length < type.bytes ? undefined : { kind: "constant", type, value: decodeScalar(type, bytes) };
  }

  private findDefinition(declaration: Entry): Entry | undefined {
    const path = declaration.path.join("::");
    for (let tier = 0; tier < this.tiers.length; tier++) {
      const found = this.index(tier)
        .structs.get(declaration.name ?? "")
        ?.find((entry) => entry.path.join("::") === path);
      if (found) return found;
    }
    return undefined;
  }

  private index(tier: number): Index {
    if (!this.indexes[tier]) {
      const index = { values: new Map(), structs: new Map() };
      for (const { root } of this.tiers[tier]) addChildren(index, root, false);
      this.indexes[tier] = index;
    }
    return this.indexes[tier];
  }
}

function addChildren(index: Index, parent: Entry, isInFunction: boolean): void {
  for (const entry of parent.children) {
    const { tag } = entry;
    const isDeclaration = entry.has(Attribute.Declaration);
    const isStatic = tag === Tag.Variable ? !isInFunction || addressOf(entry) !== undefined : false;
    if (isStatic || tag === Tag.Enumerator || (tag === Tag.Member && isDeclaration)) add(index.values, entry);
    if (!SCOPES.includes(tag) || (isDeclaration && tag === Tag.Subprogram)) continue;
    if (STRUCTS.includes(tag) && !isDeclaration) add(index.structs, entry);
    addChildren(index, entry, isInFunction || tag === Tag.Subprogram);
  }
}

function add(byName: Map<string, Entry[]>, entry: Entry): void {
  const { name } = entry;
  if (name && !byName.get(name)?.push(entry)) byName.set(name, [entry]);
}

/** Undefined unless it stays at one address. */
function addressOf(entry: Entry): number | undefined {
  const location = entry.expression(Attribute.Location);
  if (!location || location.isDone) return undefined;
  const operation = location.u8();
  if (operation !== DW_OP_ADDR && operation !== DW_OP_ADDRX) return undefined;
  const address = operation === DW_OP_ADDR ? location.u32() : entry.unit.address(location.uleb());
  return location.isDone ? address : undefined;
}

/** Its path after the name of its unit's file, without extensions. */
function fullPath(entry: Entry): string[] {
  const file = (entry.origins.at(-1) ?? entry).unit.root.name ?? "";
  return [baseName(file.replaceAll("\\", "/")).replace(/\..*/, "").replace(/\W/g, "_"), ...entry.path];
}

/** Whether `wanted` is its full path, with any of the scopes left out. */
function isCalled(entry: Entry, wanted: readonly string[]): boolean {
  let matched = 0;
  for (const scope of fullPath(entry).slice(0, -1))
    if (matched < wanted.length - 1 && scope === wanted[matched]) matched++;
  return matched === wanted.length - 1;
}

/** How many names it takes in C++ from outside every scope. A plain enum adds none. */
function visibleDepth(entry: Entry): number {
  const isPlainEnum = entry.tag === Tag.Enumerator && entry.parent?.name && !entry.parent.has(Attribute.EnumClass);
  return entry.path.length - (isPlainEnum ? 1 : 0);
}

/** An enum's value records no file of its own. */
function fileOf(entry: Entry): string | undefined {
  const holder = (entry.tag === Tag.Enumerator ? entry.parent : entry)?.holderOf(Attribute.DeclFile);
  return holder?.unit.lines?.file(holder.number(Attribute.DeclFile) ?? -1);
}

function declaredAt(entry: Entry): string {
  return `${fileOf(entry)}:${entry.path.join("::")}`;
}

function meaningOf(global: Global): string {
  return global.kind === "constant" ? `=${global.value}` : `&${global.address}`;
}
