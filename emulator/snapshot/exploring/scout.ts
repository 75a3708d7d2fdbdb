// The side of the search that runs the game. Of code and values, a scout reports only what it has not seen itself, which
// is little, and the search keeps what no earlier outing has reported. Each scout gets its outings in order, so that comes
// to the same however they are shared out.
import type { CardOverlay } from "../../board/card.ts";
import { GameFailure } from "../../board/errors.ts";
import type { Game, MachineOptions, SetUpChoices } from "../../board/machine.ts";
import { withStack } from "../../firmware/debug/stacks/format-stack.ts";
import { Expression } from "../expressions/expression.ts";
import { nodesOf, parseExpression } from "../expressions/syntax.ts";
import type { ObserverOptions } from "../observing/observer.ts";
import { Session } from "../observing/session.ts";
import { type Needs, needsOf } from "../plans/plan.ts";
import { type Fault, faultOf } from "./fault.ts";
import { distanceOf, type Guide } from "./guide.ts";
import { StateScanner } from "./known-values.ts";
import type { News, Outing, Save, TryResult } from "./outing.ts";
import { featuresOf } from "./scenery.ts";

/** Going to a place means playing at most this many frames, and a save costs about as much as two. */
const FRAMES_PER_SAVE = 32;
const FRAMES_PER_LOOK = 4;
/** The official library reads the buttons twice while it starts, before the game's own `setup` has run. */
const FIRMWARE_START_FRAMES = 2;

/** What every outing has in common. */
export interface Terrain {
  card: CardOverlay;
  choices: SetUpChoices;
  /** The buttons of the frames that come before every outing. */
  opening: Uint8Array;
  rules: string[];
}

export interface ScoutHost extends Pick<ObserverOptions, "isProxy"> {
  /** Lets the host supervise each machine. */
  start(game: Game, options?: MachineOptions): ReturnType<Game["start"]>;
  onTry?(index: number): void;
}

export class Scout {
  private readonly scanner = new StateScanner();
  private readonly needs: Needs;
  private readonly texts: string[];
  private readonly firstRuledFrame: number;
  /** The end of the opening, for the last seed. */
  private root: { seed: number; save?: Save } | undefined;
  private session!: Session;
  private rules: Expression[] = [];

  constructor(
    private readonly guide: Guide,
    private readonly terrain: Terrain,
    private readonly host: ScoutHost,
  ) {
    const { rules } = terrain;
    this.needs = needsOf({ actions: [], always: rules.map((expression) => ({ expression })) });
    const nodes = rules.flatMap((rule) => nodesOf(parseExpression(rule)));
    this.texts = nodes.flatMap((node) => (node.kind === "printed" ? node.text : []));
    this.firstRuledFrame = 1 + (guide.game.firmware ? FIRMWARE_START_FRAMES : 0);
  }

  play({ seed, save, approach, tries, seeks }: Outing): TryResult[] {
    if (seeks) this.guide.rearm();
    const start = (save?.frame ?? 0) + approach.length;
    let place: Save | undefined;
    return tries.map((inputs, index) => {
      this.host.onTry?.(index);
      const result: TryResult = { end: start, news: [], saves: [], faults: [] };
      try {
        this.goTo(seed, place ?? save, place ? [] : approach);
        if (!place && approach.length > 0) {
          place = this.save();
          if (place) result.saves.push(place);
        }
        this.playTry(inputs, result, seeks);
      } catch (error) {
        if (!(error instanceof GameFailure)) throw error;
        const fault = faultOf(error.message, error.frame - this.terrain.opening.length);
        result.faults.push(fault);
        result.end = Math.max(Math.min(result.end, fault.frame - 1), start);
      }
      if (!seeks) {
        // What a failing frame has run counts as reached, though no place comes of it.
        const frame = result.end + 1;
        result.news.push({ frame, code: this.guide.takeNewCode(this.distanceOf(frame)), values: [] });
      } else if (!result.faults.some(({ key }) => key === seeks)) result.saves = [];
      return result;
    });
  }

  private get frame(): number {
    return this.session.machine.frame - this.terrain.opening.length;
  }

  private distanceOf(frame: number): number {
    return distanceOf(frame, this.guide.game.kind === "firmware");
  }

  private goTo(seed: number, save: Save | undefined, approach: Iterable<number>): void {
    const from = save ?? (this.root?.seed === seed ? this.root.save : undefined);
    this.resume(seed, from);
    if (!from) {
      for (const buttons of this.terrain.opening) this.session.step(buttons);
      this.root = { seed, save: this.save() };
    }
    for (const buttons of approach) this.session.step(buttons);
  }

  private resume(seed: number, save: Save | undefined): void {
    const { guide, host, needs, terrain } = this;
    const resumed: Game = { ...guide.game, start: (options = {}) => guide.resume(options, save?.checkpoint) };
    this.session = new Session(
      { ...resumed, start: (options) => host.start(resumed, options) },
      { ...terrain.choices, seed, card: terrain.card, sound: needs.sound },
      { isProxy: host.isProxy, still: needs.still },
    );
    const { observer } = this.session;
    this.rules = terrain.rules.map((rule) => new Expression(rule, observer));
    if (!save) return;
    observer.noteFrame(0);
    observer.$still = save.still;
    observer.output.add(save.printed.join("\n"));
  }

  private playTry(inputs: Uint8Array, result: TryResult, seeks: string | undefined): void {
    const { session } = this;
    const { machine } = session;
    // What the checks found before the first frame belongs to no earlier try, so this one reports it.
    let findings = this.frame === 0 ? 0 : (machine.debug?.findings.length ?? 0);
    for (let index = 0; index < inputs.length; index++) {
      session.step(inputs[index]);
      const { frame } = this;
      for (const { place, message, calls } of machine.debug?.findings.slice(findings) ?? []) {
        result.faults.push({ kind: "check", key: place, message: withStack(message, calls), frame });
        findings++;
        if (place === seeks) return;
      }
      const broken = this.findBrokenRule();
      if (broken) return void result.faults.push(broken);
      result.end = frame;
      const framesLeft = inputs.length - 1 - index;
      if (!seeks) result.news.push(...this.takeNews(framesLeft % FRAMES_PER_LOOK === 0));
      const save = (frame % FRAMES_PER_SAVE === 0 || framesLeft === 0) && this.save();
      if (save) result.saves.push(save);
    }
    session.finish();
  }

  private takeNews(looksAtScreen: boolean): News[] {
    const { guide, frame } = this;
    const { machine } = this.session;
    const distance = this.distanceOf(frame);
    const [code, values] = [guide.takeNewCode(distance), this.scanner.takeNews(guide, distance)];
    const picture = looksAtScreen ? featuresOf(machine.peekScreen() ?? machine.readScreen()) : undefined;
    return picture || code.length + values.length > 0 ? [{ frame, code, values, picture }] : [];
  }

  private findBrokenRule(): Fault | undefined {
    const { frame } = this.session.machine;
    const rule = frame < this.firstRuledFrame ? undefined : this.rules.find((each) => !each.holds());
    if (!rule) return undefined;
    const message = [`In frame ${frame}, ${rule.text} is not true.`, ...rule.explain()].join("\n  ");
    return { kind: "rule", key: rule.text, message, frame: this.frame };
  }

  /** Not in a stall, since how long that has lasted is no part of a checkpoint. */
  private save(): Save | undefined {
    const { machine, observer } = this.session;
    const checkpoint = machine.activity?.isStalled ? undefined : this.guide.save();
    const printed = this.texts.filter((text) => observer.printed(text)());
    return checkpoint && { frame: this.frame, checkpoint, still: observer.$still, printed };
  }
}
