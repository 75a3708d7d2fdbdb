// What `import ... from "gbmeta/node"` gives.
export { GameFailure, InputError } from "../board/errors.ts";
