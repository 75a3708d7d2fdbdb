import type { ButtonMask } from "../../board/buttons.ts";
import { InputError } from "../../board/errors.ts";
import type { Game, MachineOptions } from "../../board/machine.ts";
import { counted } from "../../board/wording.ts";
import { type InputScript, parseInputScript } from "../../playback/input-script.ts";
import { Expression } from "../expressions/expression.ts";
import { describeStates, findStates, type State } from "../expressions/states.ts";
import type { ObserverOptions } from "../observing/observer.ts";
import { Session } from "../observing/session.ts";
import { type Action, describeOrigin, needsOf, type Origin, type Plan, type Rule } from "./plan.ts";

/** A moment of a run. */
export interface Position {
  /** As the game counts, from its latest start. */
  frame: number;
  restarts: number;
  /** The frames of the whole run. */
  played: number;
}

/** What the game showed at a moment that somebody will want to look at. */
export interface SeenFrame extends Position, Origin {
  screen: Uint16Array;
}

export interface Snapshot extends SeenFrame {
  name: string;
}

/** An `expect`, `until`, `always` or `strict` that did not hold. */
export interface BrokenRule extends SeenFrame {
  message: string;
  /** The expression of an `expect` or an `until`, which may only have been asked too soon. */
  awaited?: string;
}

export interface PlanHost extends Pick<ObserverOptions, "isProxy" | "pictures"> {
  machine?: MachineOptions;
  /** Whether a snapshot replaces the stored picture of its name for `shows`, as when baselines are being written. */
  renewPictures?: boolean;
  /** Ends the run early, after this many frames. */
  frameLimit?: number;
  /** Asked before each frame, and ends the run by saying no. */
  goesOn?(): boolean;
  beforeFrame?(buttons: ButtonMask): void;
  afterFrame?(durationMs: number): void;
  /** Called before the game is switched off. */
  onRestart?(): void;
  /** Called as each snapshot is taken, and each `expect` or `until` holds. */
  onCheck?(action: Action): void;
  /** Called after each action that the run goes on from. */
  onDone?(action: Action): void;
}

/**
 * Plays a plan on a game. It stops at the first rule that is broken; snapshots are only collected, for the host to
 * compare. A crash is thrown as a `GameFailure`, and a mistake in an expression as an `InputError`.
 */
export class PlanRunner {
  readonly session: Session;
  readonly snapshots: Snapshot[] = [];
  broken: BrokenRule | undefined;
  private readonly expressions = new Map<string, Expression>();
  private readonly rules: [Rule, Expression][];
  private readonly knownPictures: Set<string>;
  private readonly neededPictures: string[];
  private input: InputScript = parseInputScript("");
  private inputStart = 0;
  private played = 0;
  private restarts = 0;
  /** `always` waits for the first check after each start, since a game that is starting up keeps no rules. */
  private rulesApply = false;
  private warning: string | undefined;
  private origin: Origin = {};

  constructor(
    game: Game,
    private readonly plan: Plan,
    private readonly host: PlanHost = {},
  ) {
    const { machine = {}, isProxy, pictures } = host;
    const needs = needsOf(plan);
    const onWarning: MachineOptions["onWarning"] = (...warning) => {
      if (plan.strict) this.warning ??= warning[0];
      machine.onWarning?.(...warning);
    };
    this.session = new Session(
      game,
      { ...machine, onWarning },
      {
        isProxy,
        pictures,
        masks: plan.masks,
        still: needs.still,
        sound: needs.sound,
        compareBytes: machine.compareBytes,
      },
    );
    this.neededPictures = needs.pictures;
    this.knownPictures = new Set(host.renewPictures ? [] : pictures?.keys());
    // A wrong name is found now, not after minutes of play.
    for (const action of plan.actions) if ("expression" in action) this.compile(action);
    this.rules = (plan.always ?? []).map((rule) => [rule, this.compile(rule)]);
  }

  get position(): Position {
    return { frame: this.session.machine.frame, restarts: this.restarts, played: this.played };
  }

  /** Where in the scenario the run is. */
  get currentOrigin(): Origin {
    return { step: this.origin.step, line: this.origin.line };
  }

  play(): void {
    for (const action of this.plan.actions) {
      this.checkWarning();
      if (this.broken) return;
      this.origin = action;
      if (!this.perform(action)) return;
      this.host.onDone?.(action);
    }
    this.session.machine.finish?.();
    this.checkWarning();
  }

  /** Plays one frame beyond the plan, with the last script's buttons and no rules. */
  playOn(): void {
    this.rulesApply = false;
    this.step();
  }

  look(): SeenFrame {
    return { ...this.position, ...this.currentOrigin, screen: this.session.machine.readScreen() };
  }

  /** Only for a failure, since it reads a compiled game's symbols. */
  findStates(): State[] {
    return findStates(this.session.observer.names);
  }

  /** Returns whether the run goes on. */
  private perform(action: Action): boolean {
    switch (action.kind) {
      case "input":
        this.input = parseInputScript(action.script);
        this.inputStart = this.played;
        return true;
      case "play":
        for (let i = 0; i < action.frames; i++) if (!this.step()) return false;
        return true;
      case "until":
        return this.playUntil(action) && this.pass(action);
      case "expect":
        return this.holds(action) ? this.pass(action) : this.fail(action, `expected ${action.expression}`);
      case "snapshot":
        this.takeSnapshot(action.name);
        return this.pass(action);
      case "restart":
        this.host.onRestart?.();
        this.restarts++;
        this.rulesApply = false;
        this.session.restart();
        return true;
    }
  }

  private step(): boolean {
    const { host } = this;
    if (this.played === host.frameLimit || host.goesOn?.() === false) return false;
    const buttons = this.input.buttonsAt(this.played + 1 - this.inputStart);
    host.beforeFrame?.(buttons);
    const durationMs = this.session.step(buttons);
    this.played++;
    host.afterFrame?.(durationMs);
    return this.checkWarning() && (!this.rulesApply || this.checkRules());
  }

  private playUntil(action: Rule & { within: number }): boolean {
    const expression = this.compile(action);
    for (let frames = 0; !this.holds(action, expression); frames++) {
      if (frames === action.within) {
        return this.fail(action, `${action.expression} did not come true within ${counted(frames, "frame")}`);
      }
      if (!this.step()) return false;
    }
    return true;
  }

  private takeSnapshot(name: string): void {
    const snapshot = { ...this.look(), name };
    this.snapshots.push(snapshot);
    if (!this.neededPictures.includes(name) || this.knownPictures.has(name)) return;
    this.knownPictures.add(name);
    this.session.observer.learnPicture(name, snapshot.screen);
  }

  private pass(action: Action): boolean {
    this.host.onCheck?.(action);
    if (this.rulesApply) return true;
    this.rulesApply = true;
    // An `until` that is true from the outset ends with frame 1, which holds all of a compiled game's start-up.
    return this.session.machine.frame <= (action.kind === "until" ? 1 : 0) || this.checkRules();
  }

  private checkRules(): boolean {
    for (let index = 0; index < this.rules.length; index++) {
      const [rule, expression] = this.rules[index];
      if (this.holds(rule, expression)) continue;
      const during = this.origin.step === undefined ? "" : `, during ${describeOrigin(this.origin)}`;
      return this.fail(rule, `${rule.expression} is not true${during}`);
    }
    return true;
  }

  private checkWarning(): boolean {
    if (this.warning === undefined || this.broken) return true;
    const place = this.origin.step === undefined ? "" : `${describeOrigin(this.origin)}, `;
    const message = `${place}${describePosition(this.position)}: "strict" allows no warning.\n  ${this.warning}`;
    this.broken = { ...this.look(), message };
    return false;
  }

  private compile(rule: Rule): Expression {
    try {
      const expression =
        this.expressions.get(rule.expression) ?? new Expression(rule.expression, this.session.observer);
      this.expressions.set(rule.expression, expression);
      return expression;
    } catch (error) {
      throw placed(error, describeOrigin(rule));
    }
  }

  private holds(rule: Rule, expression: Expression = this.compile(rule)): boolean {
    try {
      return expression.holds();
    } catch (error) {
      throw placed(error, `${describeOrigin(rule)}, ${describePosition(this.position)}`);
    }
  }

  private fail(rule: Rule, problem: string): false {
    const seen = this.look();
    const values = this.compile(rule).explain();
    const others = this.findStates().filter(([name]) => !values.some((value) => value.startsWith(`${name} is `)));
    const heading = `${describeOrigin(rule)}, ${describePosition(seen)}: ${problem}`;
    const message = [heading, ...values, ...describeStates(others)].join("\n  ");
    this.broken = {
      ...seen,
      step: rule.step,
      line: rule.line,
      message,
      awaited: rule.step ? rule.expression : undefined,
    };
    return false;
  }
}

/** Such as "frame 5 after the restart". */
export function describePosition({ frame, restarts }: Pick<Position, "frame" | "restarts">): string {
  return `frame ${frame}${restarts === 0 ? "" : restarts === 1 ? " after the restart" : ` after restart ${restarts}`}`;
}

function placed(error: unknown, place: string): unknown {
  return error instanceof InputError ? new InputError(`${place}: ${error.message}`) : error;
}
