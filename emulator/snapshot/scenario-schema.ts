import * as z from "zod/mini";
import { SCREEN_HEIGHT, SCREEN_WIDTH } from "../../core/screen.ts";
import { MAX_FRAME } from "../playback/input-script.ts";
import type { Scenario } from "./scenario.ts";

/** Snapshots are held in memory until they are compared. `everyFrame` covers the frames between them. */
const MAX_SNAPSHOTS = 2000;
const MAX_MASKS = 256;

/** What each key must be: the schema's descriptions, and the second half of "... must be" in a message. */
export const MEANINGS: Record<keyof Scenario, string> = {
  game: "the path of a cart, a .bin, or a folder or .zip with one, from this file; or a bundled cart's name",
  input: 'an input script, such as "10:a 20-40:right+up", or "@file" to read one',
  seed: "a whole number from 0 to 4294967295, which seeds the game's randomness",
  sd: "the path of a folder, from this file, whose files go in the card's root",
  snapshots: `a list of 1 to ${MAX_SNAPSHOTS} frames to compare, such as [1, 40, 120], counting from 1`,
  masks:
    `a list of up to ${MAX_MASKS} rectangles to ignore, such as [{ "x": 0, "y": 0, "width": 40, "height": 8 }], ` +
    `each starting on the ${SCREEN_WIDTH}x${SCREEN_HEIGHT} screen`,
  everyFrame: "true or false: whether to check every frame up to the last snapshot against a checksum",
};

const wholeNumber = (min: number, max: number): z.ZodMiniNumber => z.int().check(z.gte(min), z.lte(max));
const path = (): z.ZodMiniString => z.string().check(z.regex(/\S/));

export const REGION_SCHEMA = z.strictObject({
  x: wholeNumber(0, SCREEN_WIDTH - 1),
  y: wholeNumber(0, SCREEN_HEIGHT - 1),
  width: wholeNumber(1, SCREEN_WIDTH),
  height: wholeNumber(1, SCREEN_HEIGHT),
});

export const SCENARIO_SCHEMA: z.ZodMiniType<Scenario> = z.strictObject({
  $schema: z.optional(z.string()),
  game: path().check(z.describe(MEANINGS.game)),
  input: z.optional(z.string()).check(z.describe(MEANINGS.input)),
  seed: z.optional(wholeNumber(0, 2 ** 32 - 1)).check(z.describe(MEANINGS.seed)),
  sd: z.optional(path()).check(z.describe(MEANINGS.sd)),
  snapshots: z
    .array(wholeNumber(1, MAX_FRAME))
    .check(z.minLength(1), z.maxLength(MAX_SNAPSHOTS), z.describe(MEANINGS.snapshots)),
  masks: z.optional(z.array(REGION_SCHEMA).check(z.maxLength(MAX_MASKS))).check(z.describe(MEANINGS.masks)),
  everyFrame: z.optional(z.boolean()).check(z.describe(MEANINGS.everyFrame)),
});

/** The same rules as JSON Schema, for editors. */
export function scenarioJsonSchema(): object {
  return { title: "gbmeta scenario", ...z.toJSONSchema(SCENARIO_SCHEMA, { target: "draft-7" }) };
}
