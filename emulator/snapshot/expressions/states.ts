import { InputError } from "../../board/errors.ts";
import type { Names } from "./names.ts";
import { isStructure, type Value } from "./values.ts";

/** What authors call the variable that says which screen their game is on, or the object that holds it. */
const STATE_NAME = /mode|state|screen|scene|phase|status|stage|outcome|^game$/i;
const MAX_STATES = 3;
const MAX_TEXT_LENGTH = 24;

/** A variable that seems to say what the game is doing, and its value in words. */
export type State = [name: string, value: string];

export function findStates(names: Names): State[] {
  const wordFor = (name: string, value: Value): string | undefined => {
    if (typeof value === "number") return names.labelOf?.(name, value);
    if (typeof value === "string") return value.length <= MAX_TEXT_LENGTH ? JSON.stringify(value) : undefined;
    return isStructure(value) ? value.label : undefined;
  };
  const statesIn = (path: string[], read: () => Value | undefined): State[] => {
    const name = path[path.length - 1];
    const isLikely = STATE_NAME.test(name) || (name === "name" && /screen|scene|state/i.test(path[0]));
    if (!isLikely || name === name.toUpperCase()) return [];
    try {
      const value = read() ?? null;
      const word = wordFor(name, value);
      // An enum's own values are names too.
      if (word) return word === name ? [] : [[path.join("."), word]];
      if (path.length > 1 || /^[A-Z]/.test(name) || !isStructure(value)) return [];
      return value.memberNames().flatMap((member) => statesIn([name, member], () => value.member(member)));
    } catch (error) {
      // A guess that cannot be read is no loss.
      if (error instanceof InputError) return [];
      throw error;
    }
  };
  return names
    .list()
    .flatMap((name) => statesIn([name], () => names.find(name)?.()))
    .slice(0, MAX_STATES);
}

/** A line that says what the game was doing, if that is known. */
export function describeStates(states: readonly State[]): string[] {
  const told = states.map(([name, value]) => `${value} (${name})`);
  return told.length > 0 ? [`The game was in ${told.join(", ")}.`] : [];
}
