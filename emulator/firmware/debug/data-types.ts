/** The types of a compiled game's data, and how to read a value of one. Typedefs and qualifiers are seen through. */

export type DataType = ScalarType | ArrayType | StructType | OpaqueType;
export type ScalarType = NumberType | EnumType | PointerType;

interface Described {
  /** For messages: `short int`, `Hero`, `char *`. */
  readonly name: string;
  readonly bytes: number;
}

export interface NumberType extends Described {
  readonly kind: "integer" | "character" | "boolean" | "float";
  readonly isSigned: boolean;
}

export interface EnumType extends Described {
  readonly kind: "enum";
  readonly isSigned: boolean;
  readonly values: ReadonlyMap<string, number>;
}

export interface PointerType extends Described {
  readonly kind: "pointer";
  /** A C++ reference, which stands for its target. */
  readonly isReference: boolean;
  readonly target: DataType;
}

export interface ArrayType extends Described {
  readonly kind: "array";
  readonly element: DataType;
  /** Undefined for an array that is declared without one. */
  readonly length: number | undefined;
}

/** A struct, class or union. */
export interface StructType extends Described {
  readonly kind: "struct";
  /** With those of its base classes, and of anonymous structs and unions in it. */
  readonly members: ReadonlyMap<string, Member>;
}

/** `void`, a function, or a class that the ELF file does not describe. */
export interface OpaqueType extends Described {
  readonly kind: "opaque";
}

export interface Member {
  readonly type: DataType;
  /** In bytes, from the start of the struct. */
  readonly offset: number;
  readonly bits?: BitField;
}

/** `shift` counts from the lowest bit of the byte at the member's offset. */
export interface BitField {
  readonly shift: number;
  readonly width: number;
}

export function isScalar(type: DataType): type is ScalarType {
  return type.kind !== "array" && type.kind !== "struct" && type.kind !== "opaque";
}

/** An integer as this type holds it. gcc 4.8 records the 16-bit unsigned 0xffff as -1. */
export function wrapInteger(value: number, bytes: number, isSigned: boolean): number {
  return Number((isSigned ? BigInt.asIntN : BigInt.asUintN)(8 * bytes, BigInt(value)));
}

/** How many bytes `decodeScalar` needs. */
export function scalarBytes(type: ScalarType, bits?: BitField): number {
  return bits ? Math.ceil((bits.shift + bits.width) / 8) : type.bytes;
}

/** The value that starts at `bytes[offset]`. One of 64 bits is rounded if it is beyond 2^53. */
export function decodeScalar(type: ScalarType, bytes: Uint8Array, offset: number = 0, bits?: BitField): number {
  const size = scalarBytes(type, bits);
  if (type.kind === "float") {
    const view = new DataView(bytes.buffer, bytes.byteOffset + offset, size);
    return size === 4 ? view.getFloat32(0, true) : view.getFloat64(0, true);
  }
  const isSigned = type.kind !== "pointer" && type.isSigned;
  const width = bits?.width ?? 8 * size;
  if (size <= 4) {
    let word = 0;
    for (let index = 0; index < size; index++) word |= bytes[offset + index] << (8 * index);
    const raised = word << (32 - width - (bits?.shift ?? 0));
    return isSigned ? raised >> (32 - width) : raised >>> (32 - width);
  }
  const whole = bytes.subarray(offset, offset + size).reduceRight((sum, byte) => (sum << 8n) | BigInt(byte), 0n);
  return Number((isSigned ? BigInt.asIntN : BigInt.asUintN)(width, whole >> BigInt(bits?.shift ?? 0)));
}
