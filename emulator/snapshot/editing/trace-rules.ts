import type { ButtonMask } from "../../board/buttons.ts";
import { GameFailure, InputError } from "../../board/errors.ts";
import type { Game } from "../../board/machine.ts";
import { Expression } from "../expressions/expression.ts";
import { Session } from "../observing/session.ts";
import type { PlanHost } from "../plans/plan-runner.ts";
import type { Region } from "../scenario.ts";
import type { Truths } from "./save-over.ts";

export interface TraceRequest {
  inputs: readonly ButtonMask[];
  rules: readonly string[];
}

/** Plays a recording as far as it goes, and notes after which frames each rule holds. */
export function traceRules(game: Game, { inputs, rules }: TraceRequest, host: PlanHost, masks?: Region[]): Truths {
  const truths = new Map(rules.map((rule) => [rule, new Uint8Array(inputs.length + 1)]));
  try {
    const session = new Session(game, { ...host.machine, sound: true }, { ...host, masks, still: true });
    const expressions = rules.map((rule) => new Expression(rule, session.observer));
    for (let frame = 0; frame <= inputs.length; frame++) {
      if (frame > 0) session.step(inputs[frame - 1]);
      for (const expression of expressions) truths.get(expression.text)?.fill(+holdsNow(expression), frame, frame + 1);
    }
  } catch (error) {
    // The crash is told of when the new scenario is run.
    if (!(error instanceof GameFailure)) throw error;
  }
  return truths;
}

/** A rule is asked here at moments that it was not written for, when a member of a cart's object may be missing. */
function holdsNow(expression: Expression): boolean {
  try {
    return expression.holds();
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}
