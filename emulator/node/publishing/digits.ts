// Bytes as digits of base 123, which take 15% more room where base64 takes 33%. They are ASCII, so a page reads alike in
// whatever character set a server claims for it. Bytes go into one end of a number and digits come off it, so that no
// fraction of a digit is lost between blocks. The reader undoes each step, and so the writer starts from the end.

/** What HTML, a change of line ends or a terminal would act on. */
const LEFT_OUT = [..."\0\n\r\x1b<"].map((character) => character.charCodeAt(0));
const DIGITS = Array.from({ length: 128 }, (_, code) => code).filter((code) => !LEFT_OUT.includes(code));
const BASE = DIGITS.length;
/** The number stays between this and `BASE` times as much. */
const FLOOR = 1 << 20;

export function toDigits(bytes: Uint8Array): string {
  const codes: number[] = [];
  let number = FLOOR;
  const shrinkBelow = (limit: number): void => {
    for (; number >= limit; number = Math.floor(number / BASE)) codes.push(DIGITS[number % BASE]);
  };
  for (const byte of bytes.toReversed()) {
    shrinkBelow((BASE * FLOOR) / 256);
    number = number * 256 + byte;
  }
  shrinkBelow(1);
  return Buffer.from(codes.reverse()).toString("ascii");
}

/** A page's statements that turn the digits in `packed` into so many `bytes`. They end even if the text is damaged. */
export function digitReader(byteCount: number): string {
  return `  const bytes = new Uint8Array(${byteCount});
  for (let at = 0, end = 0, number = 0; at < packed.length || number >= ${FLOOR}; ) {
    const code = packed.charCodeAt(at);
    if (number >= ${FLOOR}) (bytes[end++] = number), (number >>= 8);
    else at++, (number = number * ${BASE} + code${LEFT_OUT.map((skipped) => ` - (code > ${skipped})`).join("")});
  }`;
}
