import type { Difference } from "../../snapshot/difference.ts";
import type { Picture } from "../../snapshot/picture.ts";
import type { Evidence } from "../../snapshot/results.ts";
import { encodePicturePng } from "../pictures/png.ts";

type Subject = Pick<Evidence, "frame" | "name">;

/** The images of a frame that has nothing to be set against. */
export async function showFrame({ frame, name }: Subject, actual: Picture): Promise<Evidence> {
  return { frame, name, images: { actual: await encodePicturePng(actual) } };
}

export async function showDifference(
  { frame, name }: Subject,
  expected: Picture,
  actual: Picture,
  { first, picture, masks }: Difference,
): Promise<Evidence> {
  const pngs = await Promise.all([expected, actual, picture].map((each) => encodePicturePng(each)));
  return { frame, name, focus: first, masks, images: { expected: pngs[0], actual: pngs[1], diff: pngs[2] } };
}
