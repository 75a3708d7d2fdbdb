import { ByteReader, damaged } from "../elf/byte-reader.ts";
import type { ElfFile } from "../elf/elf-file.ts";
import { Form } from "./codes.ts";

export type FormValue = number | string | Uint8Array;

const FORMS_BY_SIZE: Record<number, Form[]> = {
  0: [Form.FlagPresent, Form.ImplicitConst],
  1: [Form.Data1, Form.Flag, Form.Ref1, Form.Strx1, Form.Addrx1],
  2: [Form.Data2, Form.Ref2, Form.Strx2, Form.Addrx2],
  3: [Form.Strx3, Form.Addrx3],
  4: [
    Form.Addr,
    Form.Data4,
    Form.Strp,
    Form.LineStrp,
    Form.RefAddr,
    Form.Ref4,
    Form.SecOffset,
    Form.Strx4,
    Form.Addrx4,
  ],
  8: [Form.Data8, Form.Ref8, Form.RefSig8],
  16: [Form.Data16],
};
const FIXED_SIZES = new Map(
  Object.entries(FORMS_BY_SIZE).flatMap(([size, forms]) => forms.map((form) => [form, Number(size)] as const)),
);

/** How many bytes every value of this form takes, if they are all alike. */
export function fixedSizeOf(form: Form): number | undefined {
  return FIXED_SIZES.get(form);
}

/** Whether a value is an index into `.debug_addr`. */
export function isAddressIndex(form: Form | undefined): boolean {
  return form !== undefined && (form === Form.Addrx || (form >= Form.Addrx1 && form <= Form.Addrx4));
}

/** Whether a value is an index into `.debug_str_offsets`. */
export function isStringIndex(form: Form): boolean {
  return form === Form.Strx || (form >= Form.Strx1 && form <= Form.Strx4);
}

/** The version in the header of a unit or a line program. */
export function readVersion(reader: ByteReader): number {
  const version = reader.u16();
  if (version < 2 || version > 5) throw damaged(reader.section, `is of DWARF ${version}, not of 2 to 5`);
  return version;
}

/** A value as it is stored: offsets and indices are not followed. */
export function readForm(reader: ByteReader, form: Form): FormValue {
  switch (form) {
    case Form.FlagPresent:
      return 1;
    case Form.String:
      return reader.string();
    case Form.Sdata:
      return reader.sleb();
    case Form.Udata:
    case Form.RefUdata:
    case Form.Strx:
    case Form.Addrx:
    case Form.Loclistx:
    case Form.Rnglistx:
      return reader.uleb();
    case Form.Block:
    case Form.Exprloc:
      return reader.block(reader.uleb());
    case Form.Block1:
      return reader.block(reader.u8());
    case Form.Block2:
      return reader.block(reader.u16());
    case Form.Block4:
      return reader.block(reader.u32());
  }
  const size = fixedSizeOf(form);
  if (size === undefined) throw damaged(reader.section, `has a value of the unknown form 0x${form.toString(16)}`);
  return reader.unsigned(size);
}

/** As `readForm`, but a string that is kept in another section is fetched from there. */
export function readValue(reader: ByteReader, form: Form, elf: ElfFile): FormValue {
  const value = readForm(reader, form);
  if (form !== Form.Strp && form !== Form.LineStrp) return value;
  return new ByteReader(elf.section(form === Form.Strp ? ".debug_str" : ".debug_line_str"), Number(value)).string();
}
