/**
 * `.debug_info` (DWARF 2 to 5): a tree of entries for each compiled file, or unit.
 *
 * A sketch has about a megabyte of it, and a question needs little of that. So an entry's children are listed when they
 * are first asked for, and an attribute is decoded each time that it is read.
 */
import { ByteReader, damaged, type Section } from "../elf/byte-reader.ts";
import type { ElfFile } from "../elf/elf-file.ts";
import { lastAtOrBefore } from "../sorted-search.ts";
import { type Abbreviation, Abbreviations, type Field } from "./abbreviations.ts";
import { Attribute, Form, Tag } from "./codes.ts";
import { type FormValue, isAddressIndex, isStringIndex, readForm, readValue, readVersion } from "./forms.ts";
import { LineProgram } from "./line-program.ts";

const DW_UT_COMPILE = 1;
const DW_UT_PARTIAL = 3;
/** Real trees are a dozen deep, and real chains of origins three long. */
const MAX_DEPTH = 100;
const MAX_ORIGINS = 8;
const NAMED_SCOPES = [
  Tag.Namespace,
  Tag.ClassType,
  Tag.StructureType,
  Tag.UnionType,
  Tag.EnumerationType,
  Tag.Subprogram,
];

export class DebugInfo {
  readonly units: Unit[] = [];

  constructor(readonly elf: ElfFile) {
    const tables = new Map<number, Abbreviations>();
    for (const section = new ByteReader(elf.section(".debug_info")); !section.isDone; ) {
      const { offset } = section;
      const reader = section.record();
      const version = readVersion(reader);
      // `table` is where the unit's abbreviations start.
      const { kind, addressSize, table } =
        version === 5
          ? { kind: reader.u8(), addressSize: reader.u8(), table: reader.u32() }
          : { kind: DW_UT_COMPILE, table: reader.u32(), addressSize: reader.u8() };
      if (kind !== DW_UT_COMPILE && kind !== DW_UT_PARTIAL) continue;
      if (addressSize !== 4) throw damaged(reader.section, `has addresses of ${addressSize} bytes`);
      const abbreviations = tables.get(table) ?? new Abbreviations(elf.section(".debug_abbrev"), table);
      tables.set(table, abbreviations);
      this.units.push(new Unit(this, offset, version, abbreviations, reader));
    }
  }

  entryAt(offset: number): Entry {
    let entry: Entry | undefined = lastAtOrBefore(this.units, offset, (unit) => unit.offset)?.root;
    while (entry && entry.offset !== offset) entry = lastAtOrBefore(entry.children, offset, (child) => child.offset);
    if (!entry) throw damaged(this.elf.section(".debug_info"), "refers to an entry that is not there");
    return entry;
  }
}

export class Unit {
  readonly root: Entry;
  private program: LineProgram | undefined;

  /** `body` starts at the first entry. */
  constructor(
    readonly info: DebugInfo,
    readonly offset: number,
    readonly version: number,
    private readonly abbreviations: Abbreviations,
    private readonly body: ByteReader,
  ) {
    const start = body.offset;
    const abbreviation = this.readAbbreviation(body);
    if (!abbreviation) throw damaged(body.section, "has an empty unit");
    this.root = new Entry(this, undefined, start, abbreviation, body.offset);
  }

  get lines(): LineProgram | undefined {
    if (this.program) return this.program;
    const { root } = this;
    const offset = root.number(Attribute.StmtList);
    if (offset !== undefined) this.program = new LineProgram(this.info.elf, offset, root.text(Attribute.CompDir) ?? "");
    return this.program;
  }

  get section(): Section {
    return this.body.section;
  }

  readerAt(offset: number): ByteReader {
    return new ByteReader(this.section, offset, this.body.end);
  }

  /** Undefined for the null entry that ends a list of children. */
  readAbbreviation(reader: ByteReader): Abbreviation | undefined {
    const code = reader.uleb();
    if (code === 0) return undefined;
    const abbreviation = this.abbreviations.get(code);
    if (!abbreviation) throw damaged(reader.section, "has an entry of an unknown kind");
    return abbreviation;
  }

  /** Word `index` of this unit's table in another section, where DWARF 5 may keep addresses and offsets. */
  indexed(
    section: string,
    base: Attribute.AddrBase | Attribute.StrOffsetsBase | Attribute.RnglistsBase,
    index: number,
  ): number {
    return new ByteReader(this.info.elf.section(section), this.root.stored(base) + 4 * index).u32();
  }

  address(index: number): number {
    return this.indexed(".debug_addr", Attribute.AddrBase, index);
  }
}

export class Entry {
  readonly tag: Tag;
  readonly depth: number;
  private listed: Entry[] | undefined;

  constructor(
    readonly unit: Unit,
    readonly parent: Entry | undefined,
    readonly offset: number,
    private readonly abbreviation: Abbreviation,
    private readonly valuesOffset: number,
  ) {
    this.tag = abbreviation.tag;
    this.depth = parent ? parent.depth + 1 : 0;
    if (this.depth > MAX_DEPTH) throw damaged(unit.section, "nests too deeply");
  }

  get children(): readonly Entry[] {
    this.listed ??= this.abbreviation.hasChildren ? this.listChildren() : [];
    return this.listed;
  }

  /** This entry, and then those that it completes: a function's inline original, and its declaration in a class. */
  get origins(): Entry[] {
    const origins: Entry[] = [];
    for (let entry: Entry | undefined = this; entry && origins.length < MAX_ORIGINS; ) {
      origins.push(entry);
      entry = entry.reference(Attribute.AbstractOrigin) ?? entry.reference(Attribute.Specification);
    }
    return origins;
  }

  /** The first of `origins` that has this attribute. */
  holderOf(attribute: Attribute): Entry | undefined {
    return this.has(attribute) ? this : this.origins.find((origin) => origin.has(attribute));
  }

  get name(): string | undefined {
    return this.holderOf(Attribute.Name)?.text(Attribute.Name);
  }

  /** Its name, after those of the namespaces, classes and functions that it is declared in. */
  get path(): string[] {
    const path = [this.name ?? ""];
    let scope = this.origins.at(-1)?.parent;
    for (let count = 0; scope && count < MAX_DEPTH; scope = scope.origins.at(-1)?.parent, count++) {
      const name = NAMED_SCOPES.includes(scope.tag) && scope.name;
      if (name) path.unshift(name);
    }
    return path;
  }

  has(attribute: Attribute): boolean {
    return this.fieldOf(attribute) !== undefined;
  }

  formOf(attribute: Attribute): Form | undefined {
    return this.fieldOf(attribute)?.form;
  }

  /** A reference comes as an offset in the section. */
  value(attribute: Attribute): FormValue | undefined {
    const field = this.fieldOf(attribute);
    if (!field) return undefined;
    const { form } = field;
    if (form === Form.ImplicitConst) return field.constant;
    const { unit } = this;
    const value = readValue(this.readerOf(field), form, unit.info.elf);
    if (typeof value !== "number") return value;
    if (form >= Form.Ref1 && form <= Form.RefUdata) return unit.offset + value;
    if (isAddressIndex(form)) return unit.address(value);
    if (!isStringIndex(form)) return value;
    const offset = unit.indexed(".debug_str_offsets", Attribute.StrOffsetsBase, value);
    return new ByteReader(unit.info.elf.section(".debug_str"), offset).string();
  }

  /** A number just as it is stored, or 0. */
  stored(attribute: Attribute): number {
    const field = this.fieldOf(attribute);
    return field ? Number(readForm(this.readerOf(field), field.form)) : 0;
  }

  number(attribute: Attribute): number | undefined {
    const value = this.value(attribute);
    return typeof value === "number" ? value : undefined;
  }

  text(attribute: Attribute): string | undefined {
    const value = this.value(attribute);
    return typeof value === "string" ? value : undefined;
  }

  /** A reader for an attribute that is a DWARF expression. */
  expression(attribute: Attribute): ByteReader | undefined {
    const bytes = this.value(attribute);
    return bytes instanceof Uint8Array ? new ByteReader({ ...this.unit.section, bytes }) : undefined;
  }

  reference(attribute: Attribute): Entry | undefined {
    const offset = this.formOf(attribute) === Form.RefSig8 ? undefined : this.number(attribute);
    return offset === undefined ? undefined : this.unit.info.entryAt(offset);
  }

  private fieldOf(attribute: Attribute): Field | undefined {
    for (const field of this.abbreviation.fields) if (field.attribute === attribute) return field;
    return undefined;
  }

  /** With no field, a reader at the end of the values. */
  private readerOf(wanted?: Field): ByteReader {
    const reader = this.unit.readerAt(this.valuesOffset);
    for (const field of this.abbreviation.fields) {
      if (field === wanted) break;
      if (field.size !== undefined) reader.skip(field.size);
      else readForm(reader, field.form);
    }
    return reader;
  }

  private listChildren(): Entry[] {
    const children: Entry[] = [];
    const reader = this.readerOf();
    while (!reader.isDone) {
      const { offset } = reader;
      const abbreviation = this.unit.readAbbreviation(reader);
      if (!abbreviation) break;
      const child = new Entry(this.unit, this, offset, abbreviation, reader.offset);
      children.push(child);
      reader.offset = child.findEnd();
    }
    return children;
  }

  /** The offset after this entry and all below it. A list of children ends with a null entry of one byte. */
  private findEnd(): number {
    if (!this.abbreviation.hasChildren) return this.readerOf().offset;
    const sibling = this.number(Attribute.Sibling) ?? 0;
    if (sibling > this.offset) return sibling;
    return (this.children.at(-1)?.findEnd() ?? this.readerOf().offset) + 1;
  }
}
