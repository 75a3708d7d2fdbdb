import { asColor, ColorMode, type Gamebuino, type GFXfont, Image, SCREEN_WIDTH } from "gbmeta";
import { frameChecksum } from "../../emulator/node/pictures/frame-checksum.ts";
import { expectSame, startCart } from "./checking.ts";

type Call = [method: string, ...values: unknown[]];

interface DisplayCase {
  mode: "rgb565" | "index";
  images?: { type: "u8" | "u16"; data: number[] }[];
  bitmaps?: number[][];
  fonts?: (number[] | GFXfont)[];
  ops: Call[];
  crc32: string;
  cursor?: [number, number];
  /** What the last call gives back. */
  returns?: unknown;
}

/** Makes the calls in a cart, with a new frame at each `gb.update`, and compares what the panel then shows. */
export function checkDisplay(recorded: DisplayCase): void {
  const indexed = recorded.mode === "index";
  const calls = [...recorded.ops];
  let images: Image[] = [];
  let cursor: number[] = [];
  let returned: unknown;
  const playFrame = ({ display }: Gamebuino): void => {
    for (let call = calls.shift(); call && call[0] !== "gb.update"; call = calls.shift()) {
      const values = call.slice(1).map((value) => resolve(value, recorded, images));
      if (call[0].startsWith("image.")) apply(values[0] as Image, call[0].slice("image.".length), values.slice(1));
      else returned = apply(display, call[0], values);
    }
    cursor = [display.getCursorX(), display.getCursorY()];
  };
  const machine = startCart({
    setup(gb: Gamebuino): void {
      images = (recorded.images ?? []).map(
        ({ type, data }) => new Image(type === "u8" ? Uint8Array.from(data) : Uint16Array.from(data)),
      );
      if (indexed) gb.display.init(160, 128, ColorMode.index);
      gb.display.clear();
      playFrame(gb);
    },
    loop: playFrame,
  });
  do machine.step(0);
  while (calls.length > 0);
  expectSame(
    "the frame's CRC",
    frameChecksum(indexed ? machine.readScreen() : halve(machine.readScreen())),
    recorded.crc32,
  );
  if (recorded.cursor) expectSame("the cursor", cursor, recorded.cursor);
  if (recorded.returns) expectSame("the last call's result", returned, recorded.returns);
}

/** Calls a method, or sets a field such as `alpha`. */
function apply(target: Image, name: string, values: unknown[]): unknown {
  if (!(name in target)) throw new Error(`there is no ${name}`);
  const member = Reflect.get(target, name);
  return typeof member === "function" ? member.apply(target, values) : Reflect.set(target, name, values[0]);
}

function resolve(value: unknown, { bitmaps, fonts }: DisplayCase, images: Image[]): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  const [[kind, number]] = Object.entries(value);
  if (kind === "rgb") return asColor(number);
  if (kind === "index") return number;
  return (kind === "image" ? images : kind === "bitmap" ? bitmaps : fonts)?.[number];
}

/** The 80x64 picture that the screen shows doubled. */
function halve(screen: Uint16Array): Uint16Array {
  const width = SCREEN_WIDTH / 2;
  const picture = new Uint16Array(screen.length / 4);
  for (let i = 0; i < picture.length; i++) picture[i] = screen[4 * i - 2 * (i % width)];
  return picture;
}
