import { messageOf } from "../../../board/errors.ts";
import { completeExpression, pinExpression } from "../../../snapshot/expressions/authoring.ts";
import { Expression, type GameView } from "../../../snapshot/expressions/expression.ts";
import type { StudioCommands, WatchedValue } from "../protocol.ts";
import type { StudioSession } from "./session.ts";

/** Expressions about the frame that the game is at. */
export function watchCommands(session: StudioSession): Pick<StudioCommands, "watch" | "complete"> {
  return {
    watch(expressions) {
      const view = session.observe();
      return { frame: view.$frame, values: expressions.map((text) => evaluate(text, view)) };
    },
    complete: (text) => completeExpression(text, session.observe()),
  };
}

function evaluate(text: string, view: GameView): WatchedValue {
  try {
    const expression = new Expression(text, view);
    return { text: expression.format(), expectation: pinExpression(expression, view) };
  } catch (error) {
    return { text: messageOf(error), failed: true };
  }
}
