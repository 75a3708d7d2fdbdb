import { PORTABLE_MATH } from "../../core/math/portable-math.ts";
import { createApi } from "./cart-api.ts";
import type { CartBoard } from "./cart-board.ts";
import { createConsole } from "./cart-console.ts";
import { createDate } from "./cart-date.ts";
import type { Gamebuino } from "./gamebuino.ts";
import type { SCOPE_NAMES } from "./scope-names.ts";

/** What a cart exports. */
export interface CartModule {
  setup?(gb: Gamebuino): unknown;
  loop?(gb: Gamebuino): unknown;
}

/** What a cart sees in place of the host's globals. */
export type CartScope = Record<(typeof SCOPE_NAMES)[number], unknown>;

/** A bundled cart. Each call evaluates its modules afresh. */
export type CartFactory = (scope: CartScope) => CartModule;

/** A cart's calendar starts at 2000-01-01T00:00:00Z. */
const EPOCH_MS = 946_684_800_000;

const MATH_MEMBERS = Object.fromEntries(
  Object.getOwnPropertyNames(Math).map((name) => [name, Math[name as keyof Math]]),
);

/** Globals that follow the seed and the emulated clock, so that a run gives the same bytes anywhere. */
export function createScope(board: CartBoard, gb: Gamebuino): CartScope {
  const globals = {
    Math: { ...MATH_MEMBERS, ...PORTABLE_MATH, random: (): number => board.random.fraction() },
    Date: createDate(() => EPOCH_MS + Math.floor(board.nowMs)),
    performance: { timeOrigin: EPOCH_MS, now: (): number => board.nowMs },
    console: createConsole(board),
    setTimeout: refuseTimer,
    setInterval: refuseTimer,
  };
  // What a cart hangs on globalThis stays with its machine.
  const ownGlobal: object = Object.create(globalThis, Object.getOwnPropertyDescriptors(globals));
  const api = createApi(gb);
  const require = (name: string): object => {
    if (name !== "gbmeta") throw new Error(`A cart cannot import "${name}"; its API is all in "gbmeta".`);
    return api;
  };
  return { ...globals, globalThis: ownGlobal, module: { exports: {} }, require };
}

function refuseTimer(): never {
  throw new Error("A cart has no timers, since they follow the wall clock. Count gb.frameCount or gb.millis().");
}
