// What `import ... from "gbmeta/node"` gives.
export { GameFailure, InputError } from "../board/errors.ts";
export { SAMPLE_RATE } from "../board/speaker.ts";
export type { Region } from "../snapshot/scenario.ts";
export { expectFrame, type FrameExpectation, type MatchOptions } from "./library/expect-frame.ts";
export type { HeadlessGame, Light, UntilOptions } from "./library/headless-game.ts";
export { type LoadOptions, loadGame } from "./library/load-game.ts";
