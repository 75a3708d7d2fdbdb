import * as z from "zod/mini";
import { SCREEN_HEIGHT, SCREEN_WIDTH } from "../../core/screen.ts";
import { readFolderName } from "../board/card.ts";
import { MAX_FRAME } from "../playback/input-script.ts";
import { MAX_EXPRESSION_LENGTH } from "./expressions/limits.ts";
import { DEFAULT_WITHIN } from "./plans/plan.ts";
import type { Scenario, Step } from "./scenario.ts";

/** Snapshots are held in memory until they are compared. `everyFrame` covers the frames between them. */
export const MAX_SNAPSHOTS: number = 2000;
const MAX_MASKS = 256;
const MAX_STEPS = 20_000;
const MAX_RULES = 100;

/** What each key must be: the schema's descriptions, and the second half of "... must be" in a message. */
export const MEANINGS: Record<keyof Scenario, string> = {
  game: "the path of a cart, a .bin or .elf, or a folder or .zip with one, from this file; or a bundled cart's name",
  description: "a sentence that says what the scenario checks, which a failure repeats",
  input: 'an input script, such as "10:a 20-40:right+up", or "@file" to read one',
  seed: "a whole number from 0 to 4294967295, which seeds the game's randomness",
  sd: "the path of a folder, from this file, whose files go in the card's root",
  folder:
    'the name of the folder on the card where a compiled game looks for its files, such as "Pong", or "/" for the root',
  usb: '"in" or "out": whether a computer is plugged into a compiled game\'s console',
  snapshots: `a list of 1 to ${MAX_SNAPSHOTS} frames to compare, such as [1, 40, 120], counting from 1`,
  masks:
    `a list of up to ${MAX_MASKS} rectangles to ignore, such as [{ "x": 0, "y": 0, "width": 40, "height": 8 }], ` +
    `each starting on the ${SCREEN_WIDTH}x${SCREEN_HEIGHT} screen`,
  everyFrame: "true or false: whether to check every frame up to the last snapshot against a checksum",
  always:
    `a list of up to ${MAX_RULES} expressions, such as ["hero.lives >= 0"], that are true after every frame from ` +
    "the first snapshot, expect or finished until",
  strict: "true or false: whether a warning fails the scenario",
  steps: `a list of 1 to ${MAX_STEPS} steps, such as [{ "press": "a" }, { "expect": "score == 10" }]`,
};

export const STEP_MEANINGS: Record<keyof Step, string> = {
  press: 'buttons such as "a" or "right+b", to have down for one frame and up for the next',
  wait: "a whole number of frames to play",
  until: 'an expression such as "hero.x >= 60", to play frames until it is true',
  input: 'an input script that counts from here, such as "1:a 10-30:right", or "@file" to read one',
  expect: 'an expression such as "score == 10", that is true now',
  snapshot: "the name of the baseline that the screen matches now: up to 60 letters, digits, spaces, dots, - and _",
  restart: "true, to start the game again with its saves",
  hold: 'buttons such as "right" or "right+a", to have down during "wait" or "until"',
  within: `a whole number of frames after which "until" fails, by default ${DEFAULT_WITHIN}`,
};

/** Each kind of step, and the other keys that it takes. */
export const STEP_KINDS: Partial<Record<keyof Step, (keyof Step)[]>> = {
  press: [],
  wait: ["hold"],
  until: ["hold", "within"],
  input: [],
  expect: [],
  snapshot: [],
  restart: [],
};

const wholeNumber = (min: number, max: number): z.ZodMiniNumber => z.int().check(z.gte(min), z.lte(max));
const text = (): z.ZodMiniString => z.string().check(z.regex(/\S/));
const expression = (): z.ZodMiniString => text().check(z.maxLength(MAX_EXPRESSION_LENGTH));

export const REGION_SCHEMA = z.strictObject({
  x: wholeNumber(0, SCREEN_WIDTH - 1),
  y: wholeNumber(0, SCREEN_HEIGHT - 1),
  width: wholeNumber(1, SCREEN_WIDTH),
  height: wholeNumber(1, SCREEN_HEIGHT),
});

const STEP_SCHEMA = z.strictObject({
  press: z.optional(text()).check(z.describe(STEP_MEANINGS.press)),
  wait: z.optional(wholeNumber(0, MAX_FRAME)).check(z.describe(STEP_MEANINGS.wait)),
  until: z.optional(expression()).check(z.describe(STEP_MEANINGS.until)),
  input: z.optional(text()).check(z.describe(STEP_MEANINGS.input)),
  expect: z.optional(expression()).check(z.describe(STEP_MEANINGS.expect)),
  snapshot: z.optional(text()).check(z.describe(STEP_MEANINGS.snapshot)),
  restart: z.optional(z.literal(true)).check(z.describe(STEP_MEANINGS.restart)),
  hold: z.optional(text()).check(z.describe(STEP_MEANINGS.hold)),
  within: z.optional(wholeNumber(0, MAX_FRAME)).check(z.describe(STEP_MEANINGS.within)),
});

/** The type of each key. Which keys go together is checked apart, for the sake of the messages. */
export const SCENARIO_SCHEMA: z.ZodMiniType<Scenario> = z.strictObject({
  $schema: z.optional(z.string()),
  game: text().check(z.describe(MEANINGS.game)),
  description: z.optional(z.string()).check(z.describe(MEANINGS.description)),
  input: z.optional(z.string()).check(z.describe(MEANINGS.input)),
  seed: z.optional(wholeNumber(0, 2 ** 32 - 1)).check(z.describe(MEANINGS.seed)),
  sd: z.optional(text()).check(z.describe(MEANINGS.sd)),
  folder: z
    .optional(text().check(z.refine((name) => readFolderName(name) !== undefined)))
    .check(z.describe(MEANINGS.folder)),
  usb: z.optional(z.enum(["in", "out"])).check(z.describe(MEANINGS.usb)),
  snapshots: z
    .optional(z.array(wholeNumber(1, MAX_FRAME)).check(z.minLength(1), z.maxLength(MAX_SNAPSHOTS)))
    .check(z.describe(MEANINGS.snapshots)),
  masks: z.optional(z.array(REGION_SCHEMA).check(z.maxLength(MAX_MASKS))).check(z.describe(MEANINGS.masks)),
  everyFrame: z.optional(z.boolean()).check(z.describe(MEANINGS.everyFrame)),
  always: z.optional(z.array(expression()).check(z.maxLength(MAX_RULES))).check(z.describe(MEANINGS.always)),
  strict: z.optional(z.boolean()).check(z.describe(MEANINGS.strict)),
  steps: z
    .optional(z.array(STEP_SCHEMA).check(z.minLength(1), z.maxLength(MAX_STEPS)))
    .check(z.describe(MEANINGS.steps)),
});

/** The same rules as JSON Schema, for editors. */
export function scenarioJsonSchema(): object {
  const stepKinds = Object.entries(STEP_KINDS).map(([kind, others]) => ({
    required: [kind],
    propertyNames: { enum: [kind, ...others] },
  }));
  const schema = z.toJSONSchema(SCENARIO_SCHEMA, {
    target: "draft-7",
    override: ({ zodSchema, jsonSchema }) => {
      if (zodSchema === STEP_SCHEMA) jsonSchema.oneOf = stepKinds;
    },
  });
  const forms = [{ required: ["snapshots"] }, { required: ["steps"], not: { required: ["input"] } }];
  // The last two are VS Code's.
  return { title: "gbmeta scenario", ...schema, oneOf: forms, allowComments: true, allowTrailingCommas: true };
}
