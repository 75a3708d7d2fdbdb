export interface Fault {
  /** A game plays on after a memory check's finding, and after no other. */
  kind: "crash" | "hang" | "check" | "rule";
  /** The same for the same mistake. */
  key: string;
  message: string;
  frame: number;
}

/** Waiting to be sure of a hang can take seconds, so it counts as this many frames, or this share of a budget if more. */
const HANG_FRAMES = 500;
const HANG_SHARE = 1 / 100;

export function framesLostTo(faults: readonly Fault[], budget: number): number {
  return faults.some(({ kind }) => kind === "hang") ? Math.max(HANG_FRAMES, Math.floor(budget * HANG_SHARE)) : 0;
}

/** A failure is the same one if it is at the same line, or else the same address, whatever its frame and numbers. */
export function faultOf(message: string, frame: number): Fault {
  const [first, ...rest] = message.split("\n");
  const kind = / hung (in frame|while)/.test(first) ? "hang" : "crash";
  const quotedLine = rest.find((line) => /^ +(?!at )\S.*:\d+ \| /.test(line));
  const call = quotedLine ?? rest.find((line) => /^\s+at /.test(line)) ?? "";
  // An endless loop is caught anywhere inside it, and in whatever it calls, so a hang's place has no line or address.
  const place = kind === "hang" ? call.replace(/:\d+.*|0x[\da-f]+/gi, "") : call.replace(/(:\d+):\d+$/, "$1");
  return { kind, key: `${first.replace(/0x[\da-f]+|-?\d[\d.,]*|bytes?/gi, "")}${place}`, message, frame };
}
