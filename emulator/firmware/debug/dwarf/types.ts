import { type DataType, type EnumType, type Member, type NumberType, wrapInteger } from "../data-types.ts";
import { damaged } from "../elf/byte-reader.ts";
import { Attribute, Tag } from "./codes.ts";
import type { Entry } from "./debug-info.ts";

const DW_OP_PLUS_UCONST = 0x23;
/** Real types are a few typedefs and arrays deep, and only a damaged file has one that holds itself. */
const MAX_NESTING = 64;
const VOID: DataType = { kind: "opaque", name: "void", bytes: 0 };
const ALIASES = [Tag.Typedef, Tag.ConstType, Tag.VolatileType, Tag.RestrictType, Tag.AtomicType];
const POINTERS = [Tag.PointerType, Tag.ReferenceType, Tag.RvalueReferenceType];
export const STRUCTS: readonly Tag[] = [Tag.StructureType, Tag.ClassType, Tag.UnionType];

/** By DW_ATE_*. */
const ENCODINGS: Record<number, Pick<NumberType, "kind" | "isSigned">> = {
  2: { kind: "boolean", isSigned: false },
  4: { kind: "float", isSigned: true },
  5: { kind: "integer", isSigned: true },
  6: { kind: "character", isSigned: true },
  7: { kind: "integer", isSigned: false },
  8: { kind: "character", isSigned: false },
  16: { kind: "integer", isSigned: false },
};

/** Turns DWARF's entries into `DataType`s. A struct's members and a pointer's target are read when first used. */
export class TypeReader {
  private readonly known = new Map<Entry, DataType>();
  private nesting = 0;

  /** gcc describes a class with virtual methods in only one unit, which `findDefinition` looks for. */
  constructor(private readonly findDefinition: (declaration: Entry) => Entry | undefined) {}

  /** The type that a variable, member or other type refers to. */
  typeOf(user: Entry): DataType {
    const entry = user.holderOf(Attribute.Type)?.reference(Attribute.Type);
    return entry ? this.read(entry) : VOID;
  }

  read(entry: Entry): DataType {
    const type = this.known.get(entry) ?? this.nested(entry, () => this.describe(entry));
    this.known.set(entry, type);
    return type;
  }

  private nested<Result>(entry: Entry, work: () => Result): Result {
    if (this.nesting >= MAX_NESTING) throw damaged(entry.unit.section, "has a type that holds itself");
    this.nesting++;
    try {
      return work();
    } finally {
      this.nesting--;
    }
  }

  private describe(entry: Entry): DataType {
    const { tag, name = "" } = entry;
    const bytes = entry.number(Attribute.ByteSize) ?? 0;
    if (ALIASES.includes(tag)) return this.describeAlias(entry);
    if (POINTERS.includes(tag)) return this.describePointer(entry);
    if (STRUCTS.includes(tag)) return this.describeStruct(entry);
    if (tag === Tag.ArrayType) return this.describeArray(entry);
    const isWord = [1, 2, 4, 8].includes(bytes);
    if (tag === Tag.EnumerationType && isWord) return this.describeEnum(entry, bytes);
    const encoding = tag === Tag.BaseType && isWord ? ENCODINGS[entry.number(Attribute.Encoding) ?? 0] : undefined;
    if (!encoding || (encoding.kind === "float" && bytes < 4))
      return { kind: "opaque", name: name || "function", bytes };
    // To DWARF, uint8_t is a character too. Only plain char holds text.
    const kind = encoding.kind === "character" && name !== "char" ? "integer" : encoding.kind;
    return { ...encoding, kind, name, bytes };
  }

  /** `typedef struct { … } Hero` is the only name that its struct has. */
  private describeAlias(entry: Entry): DataType {
    const type = this.typeOf(entry);
    return type.name === "" && entry.name ? Object.assign(type, { name: entry.name }) : type;
  }

  private describePointer(entry: Entry): DataType {
    const isReference = entry.tag !== Tag.PointerType;
    const target = (): DataType => this.typeOf(entry);
    const name = (): string => this.nested(entry, () => `${target().name} ${isReference ? "&" : "*"}`);
    return {
      kind: "pointer",
      bytes: 4,
      isReference,
      get name(): string {
        return name();
      },
      get target(): DataType {
        return target();
      },
    };
  }

  private describeArray(entry: Entry): DataType {
    const base = this.typeOf(entry);
    let dimensions = "";
    const ranges = entry.children.filter(({ tag }) => tag === Tag.SubrangeType).slice(0, MAX_NESTING);
    return ranges.reduceRight((element: DataType, range): DataType => {
      const last = range.number(Attribute.UpperBound);
      const length = range.number(Attribute.Count) ?? (last === undefined ? undefined : (last + 1) >>> 0);
      dimensions = `[${length ?? ""}]${dimensions}`;
      return { kind: "array", name: base.name + dimensions, bytes: element.bytes * (length ?? 0), element, length };
    }, base);
  }

  private describeEnum(entry: Entry, bytes: number): EnumType {
    const values = new Map(entry.children.map((value) => [value.name ?? "", value.number(Attribute.ConstValue) ?? 0]));
    const base = this.typeOf(entry);
    const isSigned = "isSigned" in base ? base.isSigned : [...values.values()].some((value) => value < 0);
    for (const [name, value] of values) values.set(name, wrapInteger(value, bytes, isSigned));
    return { kind: "enum", name: entry.name ?? "", bytes, isSigned, values };
  }

  private describeStruct(declared: Entry): DataType {
    const name = declared.name ?? "";
    const entry = declared.has(Attribute.Declaration) ? this.findDefinition(declared) : declared;
    if (!entry) return { kind: "opaque", name, bytes: 0 };
    let members: Map<string, Member> | undefined;
    const readMembers = (): Map<string, Member> => this.nested(entry, () => this.readMembers(entry));
    return {
      kind: "struct",
      name,
      bytes: entry.number(Attribute.ByteSize) ?? 0,
      get members(): Map<string, Member> {
        members ??= readMembers();
        return members;
      },
    };
  }

  private readMembers(struct: Entry): Map<string, Member> {
    const members = new Map<string, Member>();
    for (const entry of struct.children) {
      const isData = entry.tag === Tag.Inheritance || (entry.tag === Tag.Member && !entry.has(Attribute.Declaration));
      const member = isData && !entry.has(Attribute.Artificial) && this.readMember(entry);
      if (!member) continue;
      if (entry.name) members.set(entry.name, member);
      else if (member.type.kind === "struct") {
        for (const [name, inner] of member.type.members) {
          if (!members.has(name)) members.set(name, { ...inner, offset: member.offset + inner.offset });
        }
      }
    }
    return members;
  }

  /** Undefined for a virtual base class, whose place is known only to the running program. */
  private readMember(entry: Entry): Member | undefined {
    const type = this.typeOf(entry);
    const location = entry.expression(Attribute.DataMemberLocation);
    if (location && location.u8() !== DW_OP_PLUS_UCONST) return undefined;
    const offset = location?.uleb() ?? entry.number(Attribute.DataMemberLocation) ?? 0;
    const width = entry.number(Attribute.BitSize);
    if (width === undefined) return { type, offset };
    if (width < 1 || width > 64) return undefined;
    // Before DWARF 4 a field is placed by the bits above it in a word of its own size.
    const wordBits = 8 * (entry.number(Attribute.ByteSize) ?? type.bytes);
    const bitsAbove = (entry.number(Attribute.BitOffset) ?? 0) | 0;
    const first = entry.number(Attribute.DataBitOffset) ?? 8 * offset + wordBits - bitsAbove - width;
    return { type, offset: Math.floor(first / 8), bits: { shift: first & 7, width } };
  }
}
