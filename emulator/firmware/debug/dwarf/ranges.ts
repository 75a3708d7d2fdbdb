import { ByteReader, damaged } from "../elf/byte-reader.ts";
import type { Range } from "../sorted-search.ts";
import { Attribute, Form } from "./codes.ts";
import type { Entry, Unit } from "./debug-info.ts";
import { isAddressIndex } from "./forms.ts";
import { isLinked } from "./linking.ts";

const BASE_SELECTION = 0xffff_ffff;

/** DW_RLE_* */
enum RangeEntry {
  EndOfList,
  BaseAddressx,
  StartxEndx,
  StartxLength,
  OffsetPair,
  BaseAddress,
  StartEnd,
  StartLength,
}

/** The code of a unit, a function or an inlined call. */
export function rangesOf(entry: Entry): Range[] {
  return readRanges(entry).filter(({ start, end }) => isLinked(start) && end > start);
}

function readRanges(entry: Entry): Range[] {
  const { unit } = entry;
  const list = entry.number(Attribute.Ranges);
  if (list === undefined) {
    const start = entry.number(Attribute.LowPc);
    const high = entry.number(Attribute.HighPc);
    if (start === undefined || high === undefined) return [];
    const form = entry.formOf(Attribute.HighPc);
    return [{ start, end: form === Form.Addr || isAddressIndex(form) ? high : start + high }];
  }
  const base = unit.root.number(Attribute.LowPc) ?? 0;
  if (unit.version < 5) return readPairs(new ByteReader(unit.info.elf.section(".debug_ranges"), list), base);
  const offset =
    entry.formOf(Attribute.Ranges) === Form.Rnglistx
      ? unit.root.stored(Attribute.RnglistsBase) + unit.indexed(".debug_rnglists", Attribute.RnglistsBase, list)
      : list;
  return readRangeList(new ByteReader(unit.info.elf.section(".debug_rnglists"), offset), base, unit);
}

function readPairs(reader: ByteReader, base: number): Range[] {
  const ranges: Range[] = [];
  for (;;) {
    const start = reader.u32();
    const end = reader.u32();
    if (start === 0 && end === 0) return ranges;
    if (start === BASE_SELECTION) base = end;
    else ranges.push({ start: base + start, end: base + end });
  }
}

function readRangeList(reader: ByteReader, base: number, unit: Unit): Range[] {
  const ranges: Range[] = [];
  const indexed = (): number => unit.address(reader.uleb());
  const addSized = (start: number): number => ranges.push({ start, end: start + reader.uleb() });
  for (;;) {
    const kind: RangeEntry = reader.u8();
    if (kind === RangeEntry.EndOfList) return ranges;
    if (kind === RangeEntry.BaseAddressx) base = indexed();
    else if (kind === RangeEntry.BaseAddress) base = reader.u32();
    else if (kind === RangeEntry.StartxEndx) ranges.push({ start: indexed(), end: indexed() });
    else if (kind === RangeEntry.StartEnd) ranges.push({ start: reader.u32(), end: reader.u32() });
    else if (kind === RangeEntry.OffsetPair) ranges.push({ start: base + reader.uleb(), end: base + reader.uleb() });
    else if (kind === RangeEntry.StartxLength) addSized(indexed());
    else if (kind === RangeEntry.StartLength) addSized(reader.u32());
    else throw damaged(reader.section, "has an entry of an unknown kind");
  }
}
