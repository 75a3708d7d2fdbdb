import * as hyperbolic from "./hyperbolic.ts";
import * as powers from "./powers.ts";
import * as trigonometry from "./trigonometry.ts";

/**
 * The functions of `Math` that engines round differently, made from the operations that IEEE 754 fixes
 * (+, −, ×, ÷ and the square root), so that they give one answer everywhere. Each is within a few units of the last place.
 */
export const PORTABLE_MATH: Partial<Math> = { ...trigonometry, ...powers, ...hyperbolic };
