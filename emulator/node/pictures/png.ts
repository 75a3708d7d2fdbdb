import { blueOf, greenOf, redOf } from "../../../core/pixels/color.ts";
import { type Picture, screenPicture } from "../../snapshot/picture.ts";
import { loadSharp } from "../installation/native-tools.ts";

/** A 160x128 RGB565 frame as an 8-bit RGB PNG, each pixel `scale` wide. The top 5/6/5 bits give the frame back. */
export function encodeFramePng(frame: Uint16Array, scale: number = 1): Promise<Buffer> {
  return encodePicturePng(screenPicture(frame), scale);
}

export async function encodePicturePng({ width, height, pixels }: Picture, scale: number = 1): Promise<Buffer> {
  const sharp = loadSharp();
  const rgb = new Uint8Array(pixels.length * 3);
  for (let i = 0; i < pixels.length; i++) {
    rgb[i * 3] = redOf(pixels[i]);
    rgb[i * 3 + 1] = greenOf(pixels[i]);
    rgb[i * 3 + 2] = blueOf(pixels[i]);
  }
  return sharp(rgb, { raw: { width, height, channels: 3 } })
    .resize(width * scale, height * scale, { kernel: "nearest" })
    .png()
    .toBuffer();
}
