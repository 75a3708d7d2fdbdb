import { basename } from "node:path";
import { CYCLES_PER_MS } from "../../board/clock.ts";
import { counted, grouped, inBytes } from "../../board/wording.ts";
import { MAX_IMAGE_BYTES } from "../../firmware/loading/flash-image.ts";
import type { FunctionTime } from "../../formats/call-tree.ts";
import type { SlowFrame } from "../../formats/frame-profile.ts";
import { formatTable, percent } from "../terminal/table.ts";

const FUNCTIONS_SHOWN = 15;
const OWN_FUNCTIONS_SHOWN = 10;
const FILLERS_SHOWN = 3;
const FILLERS_IN_JSON = 10;

/** Times are cycles for a compiled game, and microseconds of this computer's for a cart. */
export interface ProfileReport {
  name: string;
  frames: number;
  total: number;
  functions: FunctionTime[];
  slowestFrames: SlowFrame[];
  console?: {
    waitingCycles: number;
    interruptCycles: number;
    peakStackBytes: number;
    peakHeapBytes: number;
    flashBytes: number;
  };
}

export function profileJson({ frames, total, functions, slowestFrames, console }: ProfileReport): object {
  const timed = (name: string, time: number): object =>
    console ? { [`${name}Cycles`]: time } : { [`${name}Ms`]: Math.round(time) / 1000 };
  const describe = ({ name, file, line, self, total }: FunctionTime): object => ({
    name,
    file,
    line,
    ...timed("self", self),
    ...timed("total", total),
  });
  return {
    clock: console ? "console" : "host",
    frames,
    ...timed("total", total),
    ...console,
    functions: functions.map(describe),
    slowestFrames: slowestFrames.map(({ frame, total, busy, functions }) => ({
      frame,
      ...timed("total", total),
      ...timed("busy", busy),
      functions: functions.slice(0, FILLERS_IN_JSON).map(describe),
    })),
  };
}

export function profileText(report: ProfileReport): string {
  const { name, frames, total, functions, slowestFrames, console } = report;
  const ms = (time: number): string => (time / (console ? CYCLES_PER_MS : 1000)).toFixed(console ? 1 : 2);
  const amount = (time: number): string => (console ? grouped(time) : ms(time));
  const unit = console ? "cycles" : "ms";
  const table = (heading: string, shown: FunctionTime[]): string[] => {
    const rows = shown.map((one) => [
      amount(one.self),
      percent(one.self, total),
      amount(one.total),
      percent(one.total, total),
      label(one),
    ]);
    return shown.length > 0 ? ["", ...formatTable([[`self ${unit}`, "", `total ${unit}`, "", heading], ...rows])] : [];
  };
  const describeFrame = ({ frame, busy, total, functions }: SlowFrame): string[] => [
    `  frame ${frame}: ${ms(total)} ms${console ? `, of which ${ms(busy)} were work` : ""}`,
    ...fillers(functions).map(([time, text]) => `    ${percent(time, total).padStart(6)}  ${text}`),
  ];
  const own = functions.filter(({ isOwn }) => isOwn).sort((a, b) => b.total - a.total);
  return [
    ...(console
      ? [
          `${name}: ${counted(frames, "frame")}, ${amount(total)} cycles, ${ms(total)} ms on a console.`,
          `The game took ${percent(total - console.waitingCycles - console.interruptCycles, total)} and interrupts ` +
            `${percent(console.interruptCycles, total)}. It waited for ${percent(console.waitingCycles, total)}.`,
          `Peak stack ${inBytes(console.peakStackBytes)}, peak heap ${inBytes(console.peakHeapBytes)}, ` +
            `flash ${inBytes(console.flashBytes)} (${percent(console.flashBytes, MAX_IMAGE_BYTES)}).`,
        ]
      : [
          `${name}: ${counted(frames, "frame")} in ${ms(total)} ms of host time.`,
          "A cart is sampled on this computer, so these are not a console's times.",
        ]),
    ...table("function", functions.filter(isWork).slice(0, FUNCTIONS_SHOWN)),
    ...table("your function", own.slice(0, OWN_FUNCTIONS_SHOWN)),
    "",
    "Slowest frames:",
    ...slowestFrames.flatMap(describeFrame),
  ].join("\n");
}

/** The functions with most of a frame's time, and the innermost of the author's that holds most of it. */
function fillers(functions: readonly FunctionTime[]): [number, string][] {
  const shown = functions.filter(({ self }) => self > 0).slice(0, FILLERS_SHOWN);
  const own = functions.filter(({ isOwn }) => isOwn).sort((a, b) => b.total - a.total);
  const holder = own.findLast(({ total }) => 2 * total > own[0].total);
  const lines = shown.map((one): [number, string] => [one.self, label(one)]);
  return holder && holder !== shown[0] ? [...lines, [holder.total, `in all under ${label(holder)}`]] : lines;
}

function isWork({ self, isWaiting }: FunctionTime): boolean {
  return self > 0 && !isWaiting;
}

function label({ name, file, line }: FunctionTime): string {
  return file ? `${name} (${basename(file)}:${line})` : name;
}
