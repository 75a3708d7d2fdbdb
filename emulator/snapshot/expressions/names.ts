import type { Value } from "./values.ts";

/** The names that a game gives to expressions: a cart's exports, or a compiled game's variables and enum values. */
export interface Names {
  /** What to say of a name that is not there. */
  readonly hint: string;
  /** Whether what has a member now always has it, so that a wrong one can be refused before the game runs. */
  readonly hasFixedTypes?: boolean;
  /** Those that the game's author wrote. */
  list(): string[];
  /** Those that the game has from its libraries' headers too. */
  listAll?(): string[];
  /** A function that reads the name's value of the moment, or nothing if there is no such name. */
  find(name: string): (() => Value) | undefined;
  /** What an enum calls this value of a variable, where the value itself does not know. */
  labelOf?(name: string, value: number): string | undefined;
}

export const NO_SYMBOLS: Names = {
  hint: "A compiled game has names only with its .elf: give that as the game, or put it beside the .bin.",
  list: () => [],
  find: () => undefined,
};
