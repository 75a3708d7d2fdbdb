import type { Gamebuino } from "./gamebuino.ts";
import * as gbmeta from "./index.ts";

const ENUMS = ["BlendMode", "Button", "Color", "ColorIndex", "ColorMode", "Flip", "LangCode", "Rotation"];

/** Frozen, since every machine shares them. */
const SHARED = Object.fromEntries(
  Object.entries(gbmeta).map(([name, value]) => [
    name,
    Object.freeze(ENUMS.includes(name) ? strictEnum(name, value as object) : value),
  ]),
);

/** What one machine's cart gets by importing "gbmeta". */
export function createApi(gb: Gamebuino): object {
  return { ...SHARED, gb };
}

/** Types are not checked when a cart runs, and `Color.RED` would quietly draw black. Only a miss reaches the proxy. */
function strictEnum(name: string, members: object): object {
  const names = Object.keys(members).filter((key) => /^[a-z]/.test(key));
  const misses = new Proxy(Object.prototype, {
    get(inherited, key) {
      if (typeof key === "symbol" || key in inherited || !/^(?!toJSON)[a-z]/i.test(key))
        return Reflect.get(inherited, key);
      throw new TypeError(`There is no ${name}.${key}. It has: ${names.join(", ")}.`);
    },
  });
  return Object.setPrototypeOf({ ...members }, misses);
}
