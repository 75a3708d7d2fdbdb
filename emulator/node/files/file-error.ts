import { getSystemErrorMap } from "node:util";
import { InputError, messageOf } from "../../board/errors.ts";
import { displayPath } from "./paths.ts";

/** Turns a failed file operation into a message such as "Cannot write a.png: no space left on device." */
export function fileError(verb: string, path: string, error: unknown): InputError {
  const cause = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1] ?? messageOf(error);
  return new InputError(`Cannot ${verb} ${displayPath(path)}: ${cause}.`);
}
