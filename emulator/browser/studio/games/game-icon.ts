import { foldPath } from "../../../board/card.ts";
import { readFirstGmvFrame } from "../../../formats/gmv.ts";
import { bytesOf } from "../../ui/files.ts";
import { paintImage } from "../../ui/pixels.ts";
import type { FoundGame } from "./find-games.ts";

/** Beside the program, best first. */
const PICTURES = ["ICON.BMP", "ICON.GMV", "TITLESCREEN.BMP", "TITLESCREEN.GMV"];
const MAX_PICTURE_BYTES = 4 * 2 ** 20;

/** The picture that the console's loader would show, or else the title screen. */
export async function drawIcon({ place, contents }: FoundGame): Promise<HTMLCanvasElement | undefined> {
  const folder = place.slice(0, place.lastIndexOf("/") + 1);
  for (const name of PICTURES) {
    const file = contents.find(({ path }) => foldPath(path) === foldPath(folder + name));
    if (!file || file.size > MAX_PICTURE_BYTES) continue;
    try {
      return firstFrame(await createImageBitmap(await decodable(file.read())), name.startsWith("ICON") ? 1 : 4 / 5);
    } catch {
      // The game may be sound though its picture is not.
    }
  }
  return undefined;
}

async function decodable(file: File): Promise<ImageBitmapSource> {
  const frame = readFirstGmvFrame(await bytesOf(file));
  return frame ? paintImage(new ImageData(frame.width, frame.height), frame.pixels) : file;
}

/** An animated BMP has its frames one below the other, each `shape` times as high as it is wide. */
function firstFrame(image: ImageBitmap, shape: number): HTMLCanvasElement {
  const size = { width: image.width, height: Math.min(image.height, image.width * shape) };
  const canvas = Object.assign(document.createElement("canvas"), size);
  canvas.getContext("2d", { willReadFrequently: true })?.drawImage(image, 0, 0);
  return canvas;
}
