import { ByteReader, type Section } from "../elf/byte-reader.ts";
import { type Attribute, Form, type Tag } from "./codes.ts";
import { fixedSizeOf } from "./forms.ts";

export interface Field {
  readonly attribute: Attribute;
  readonly form: Form;
  readonly size: number | undefined;
  /** The value, if the form is `ImplicitConst`. */
  readonly constant: number;
}

/** The layout that entries of one kind share. */
export interface Abbreviation {
  readonly tag: Tag;
  readonly hasChildren: boolean;
  readonly fields: readonly Field[];
}

/** A unit's abbreviations by their codes, read only as far as is needed. */
export class Abbreviations {
  private readonly known = new Map<number, Abbreviation>();
  private readonly reader: ByteReader;
  private isComplete = false;

  constructor(section: Section, offset: number) {
    this.reader = new ByteReader(section, offset);
  }

  get(code: number): Abbreviation | undefined {
    while (!this.isComplete && !this.known.has(code)) this.readNext();
    return this.known.get(code);
  }

  private readNext(): void {
    const { reader } = this;
    const code = reader.uleb();
    this.isComplete = code === 0;
    if (this.isComplete) return;
    const tag = reader.uleb();
    const hasChildren = reader.u8() !== 0;
    const fields: Field[] = [];
    for (;;) {
      const attribute = reader.uleb();
      const form = reader.uleb();
      if (form === 0) break;
      fields.push({
        attribute,
        form,
        size: fixedSizeOf(form),
        constant: form === Form.ImplicitConst ? reader.sleb() : 0,
      });
    }
    this.known.set(code, { tag, hasChildren, fields });
  }
}
