import { blueOf, greenOf, redOf } from "../../core/color.ts";
import { SCREEN_HEIGHT, SCREEN_WIDTH } from "../../core/screen.ts";

/** A 160x128 RGB565 frame as an 8-bit RGB PNG, each pixel `scale` wide. The top 5/6/5 bits give the frame back. */
export async function encodeFramePng(frame: Uint16Array, scale: number = 1): Promise<Buffer> {
  const { default: sharp } = await import("sharp");
  const rgb = new Uint8Array(frame.length * 3);
  for (let i = 0; i < frame.length; i++) {
    rgb[i * 3] = redOf(frame[i]);
    rgb[i * 3 + 1] = greenOf(frame[i]);
    rgb[i * 3 + 2] = blueOf(frame[i]);
  }
  return sharp(rgb, { raw: { width: SCREEN_WIDTH, height: SCREEN_HEIGHT, channels: 3 } })
    .resize(SCREEN_WIDTH * scale, SCREEN_HEIGHT * scale, { kernel: "nearest" })
    .png()
    .toBuffer();
}
