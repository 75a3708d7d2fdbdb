// Values as text, the way Arduino's Print and C's printf write them.

export const DEC: number = 10;
export const HEX: number = 16;
export const OCT: number = 8;
/** Not 2, which asks for two decimals: a float that happens to be whole cannot be told from an int here. */
export const BIN: number = 0x10002;

const BASES = [DEC, HEX, OCT, BIN];
const LARGEST_FLOAT = 4294967040;
const DEFAULT_DECIMALS = 2;
/** The library formats into a buffer of 80 bytes. */
const MAX_PRINTF_LENGTH = 79;

/** `format` is a base for a whole number, or else a number of decimals. */
export function formatNumber(value: number, format?: number): string {
  if (!Number.isInteger(value) || (format !== undefined && !BASES.includes(format))) {
    return formatFloat(value, (format ?? DEFAULT_DECIMALS) & 0xff);
  }
  return format === undefined || format === DEC ? String(value) : (value >>> 0).toString(format & 0xff).toUpperCase();
}

function formatFloat(value: number, decimals: number): string {
  if (Number.isNaN(value)) return "nan";
  if (Math.abs(value) > LARGEST_FLOAT) return Number.isFinite(value) ? "ovf" : "inf";
  let half = 0.5;
  for (let place = 0; place < decimals; place++) half /= 10;
  let rest = Math.abs(value) + half;
  let text = `${value < 0 ? "-" : ""}${Math.floor(rest)}${decimals > 0 ? "." : ""}`;
  for (let place = 0; place < decimals; place++) {
    rest = (rest % 1) * 10;
    text += Math.floor(rest);
  }
  return text;
}

const CONVERSION = /%([-+ #0]*)(\*|\d*)(?:\.(\*|\d*))?[hlzjt]*([diuxXocsfFeEgG%])/g;

export function formatPrintf(format: string, values: readonly unknown[]): string {
  let next = 0;
  const count = (field: string): number => Number(field === "*" ? values[next++] : field) || 0;
  const convert = (
    _: string,
    flags: string,
    widthField: string,
    precisionField: string | undefined,
    type: string,
  ): string => {
    if (type === "%") return type;
    const width = count(widthField);
    const precision = precisionField === undefined ? -1 : Math.min(count(precisionField), MAX_PRINTF_LENGTH);
    const [prefix, body] = convertValue(values[next++], type, flags, precision < 0 ? undefined : precision);
    // Enough to fill the buffer, whatever comes after.
    const room = Math.min(Math.abs(width), 2 * MAX_PRINTF_LENGTH + body.length);
    if (width < 0 || flags.includes("-")) return (prefix + body).padEnd(room);
    const zeros = flags.includes("0") && (precision < 0 ? !"cs".includes(type) : /[feg]/i.test(type));
    return zeros ? prefix + body.padStart(room - prefix.length, "0") : (prefix + body).padStart(room);
  };
  return format.replace(CONVERSION, convert).slice(0, MAX_PRINTF_LENGTH);
}

/** A value's sign or base prefix, and the rest of it. */
function convertValue(value: unknown, type: string, flags: string, precision: number | undefined): [string, string] {
  if (type === "s") return ["", String(value).slice(0, precision)];
  if (type === "c")
    return ["", typeof value === "string" ? value.charAt(0) : String.fromCharCode(Number(value) & 0xff)];
  const number = Number(value);
  const cased = (text: string): string => (type < "a" ? text.toUpperCase() : text);
  const sign = (signed: number): string =>
    signed < 0 ? "-" : flags.includes("+") ? "+" : flags.includes(" ") ? " " : "";
  const digits = (whole: number, base: number): string => whole.toString(base).padStart(precision ?? 0, "0");
  if (type === "d" || type === "i") return [sign(number | 0), digits(Math.abs(number | 0), 10)];
  if (type === "u") return ["", digits(number >>> 0, 10)];
  const marked = flags.includes("#") && number >>> 0 > 0;
  if (type === "o") return [marked ? "0" : "", digits(number >>> 0, 8)];
  if (type === "x" || type === "X") return [marked ? `0${type}` : "", cased(digits(number >>> 0, 16))];
  return [sign(number), cased(convertFloat(Math.abs(number), type.toLowerCase(), precision ?? 6))];
}

function convertFloat(value: number, type: string, precision: number): string {
  if (!Number.isFinite(value)) return value > 0 ? "inf" : "nan";
  if (type === "f") return value.toFixed(precision);
  if (type === "e") return value.toExponential(precision).replace(/(e.)(\d)$/, "$10$2");
  const decimals = Math.max(precision - 1, 0);
  const exponent = Number(value.toExponential(decimals).split("e")[1]);
  const plain = exponent >= -4 && exponent <= decimals;
  const text = plain ? value.toFixed(decimals - exponent) : convertFloat(value, "e", decimals);
  return text.replace(/(\.\d*[1-9])0*(?=e|$)|\.0*(?=e|$)/, "$1");
}
