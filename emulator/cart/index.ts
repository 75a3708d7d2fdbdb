// What `import ... from "gbmeta"` gives: the cart API and the rendering core.
export * from "../../core/index.ts";
export * from "./buttons.ts";
export type { Gamebuino } from "./gamebuino.ts";
export { Rotation } from "./panel-link.ts";
