import { readAtlas, type SheetAtlas } from "../../../../core/sprites/atlas.ts";
import { messageOf } from "../../../board/errors.ts";
import { blaming, follow, readAssetText } from "../asset-file.ts";
import { readArtwork } from "./read-image.ts";
import { type Artwork, stackCells } from "./rgba-image.ts";

const MAX_FILE_MIB = 64;

/** The frames of a sheet that Aseprite exported, from its JSON and the picture that this names. */
export function readExportedSheet(path: string, sources: Set<string>, options: { indices: boolean }): Promise<Artwork> {
  return blaming(path, async () => {
    const atlas = parse(readAssetText(path, MAX_FILE_MIB));
    const { image } = await readArtwork(follow(path, atlas.meta.image, sources), options);
    const { cells, animations, ...size } = readAtlas(atlas, image);
    return { image: stackCells(image, size, cells), count: cells.length, animations };
  });
}

function parse(text: string): SheetAtlas & { meta: { image: string } } {
  try {
    const atlas = JSON.parse(text);
    if (atlas?.frames && typeof atlas.meta?.image === "string") return atlas;
  } catch (error) {
    throw new Error(`it is not valid JSON: ${messageOf(error).split("\n")[0]}`);
  }
  throw new Error('it lacks the "frames" and "meta.image" of a sheet that Aseprite exported');
}
