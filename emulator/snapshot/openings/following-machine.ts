import type { ButtonMask } from "../../board/buttons.ts";
import type { CardFollower, CardOverlay } from "../../board/card.ts";
import type { DebugProbe } from "../../board/debug-probe.ts";
import type { Activity, Game, Machine, MachineOptions, ProcessorProbe, SetUp } from "../../board/machine.ts";
import type { Output, TreeNode, TreeRoom } from "./opening-tree.ts";

/** Frames that a second run has had to play get a checkpoint this often, for runs that fork from them sooner. */
const FRAMES_PER_CHECKPOINT = 250;

/** A real machine, which one run after another may use. */
export interface SharedMachine {
  readonly machine: Machine;
  hear(output: Output): void;
  /** It has thrown, perhaps from the middle of an instruction. */
  isBroken?: boolean;
}

/** Starts a machine, and gives the root of its tree: the state before its first frame. */
export function startSharedMachine(game: Game, options: MachineOptions): [SharedMachine, TreeNode] {
  const output: Output[] = [];
  let shared: SharedMachine | undefined;
  const hear = (piece: Output): void => void (shared ? shared.hear(piece) : output.push(piece));
  const machine = game.start({
    ...options,
    onPrint: (text) => hear(["onPrint", text]),
    onWarning: (text) => hear(["onWarning", text]),
  });
  shared = { machine, hear() {} };
  const { activity } = machine;
  return [shared, { frame: 0, buttons: 0, durationMs: 0, output, activity, cardRevision: 0, saved: save(machine) }];
}

/**
 * Stands for a real machine, which it leaves behind for as long as an earlier run has had the same buttons and can say
 * what came of them. The real one catches up, from the nearest checkpoint, when something new is asked.
 */
export class FollowingMachine implements Machine {
  readonly processor: ProcessorProbe | undefined;
  readonly setUp: SetUp | undefined;
  private readonly real: Machine;
  private node: TreeNode;
  /** Unknown at first, since the last run may have left it anywhere. */
  private realNode: TreeNode | undefined;
  /** Whether an earlier run has been here. Only then are answers kept: most runs share nothing. */
  private isFollowing = true;
  /** False once this run is no longer one that others can follow. */
  private isOnTree = true;
  /** Gathers the output of a frame that goes onto the tree. */
  private output: Output[] | undefined;
  private isCatchingUp = false;

  constructor(
    private readonly shared: SharedMachine,
    private readonly options: MachineOptions,
    root: TreeNode,
    private readonly room: TreeRoom,
  ) {
    this.node = root;
    this.real = shared.machine;
    shared.hear = (output) => this.hear(output);
    for (const output of root.output) this.hear(output);
    this.setUp = this.real.setUp;
    this.processor = this.real.processor && this.probeOf(this.real.processor);
  }

  get frame(): number {
    return this.node.frame;
  }

  get activity(): Activity | undefined {
    return this.node.activity;
  }

  get cardRevision(): number {
    return this.node.cardRevision;
  }

  get overrunWarning(): string | undefined {
    return this.leaveTree().overrunWarning;
  }

  get debug(): DebugProbe | undefined {
    return this.leaveTree().debug;
  }

  step(buttons: ButtonMask): number {
    const known = this.isOnTree ? this.node.after?.find((next) => next.buttons === buttons) : undefined;
    if (!known) return this.playNewFrame(buttons);
    this.node = known;
    this.isFollowing = true;
    for (const output of known.output) this.hear(output);
    return known.durationMs;
  }

  finish(): void {
    this.leaveTree().finish?.();
  }

  readScreen(target?: Uint16Array): Uint16Array {
    if (!this.isFollowing) return this.real.readScreen(target);
    const screen = this.ask("screen", () => this.real.readScreen());
    target?.set(screen);
    return target ?? screen.slice();
  }

  peekScreen(): Uint16Array | undefined {
    return this.isFollowing ? this.ask("panel", () => this.real.peekScreen()?.slice()) : this.real.peekScreen();
  }

  readLights(): Uint8Array {
    return this.ask("lights", () => this.real.readLights()).slice();
  }

  takeSound(): Int16Array {
    return this.leaveTree().takeSound();
  }

  readCardChanges(): CardOverlay {
    return this.ask("card", () => this.real.readCardChanges());
  }

  followCard(): CardFollower {
    return this.leaveTree().followCard();
  }

  private probeOf(real: ProcessorProbe): ProcessorProbe {
    const ask = this.ask.bind(this);
    return {
      get instructions(): number {
        return ask("instructions", () => real.instructions);
      },
      get load(): number {
        return ask("load", () => real.load);
      },
      readRam: () => ask("ram", () => real.readRam()).slice(),
      peek: (address, length) =>
        this.isFollowing
          ? ask(`${address} ${length}`, () => real.peek(address, length)).slice()
          : real.peek(address, length),
    };
  }

  private hear(output: Output): void {
    if (this.isCatchingUp) return;
    this.output?.push(output);
    this.options[output[0]]?.(output[1]);
  }

  private ask<Answer>(question: string, read: () => Answer): Answer {
    const { node } = this;
    if (!this.isFollowing) return read();
    if (node.answers?.has(question)) return node.answers.get(question) as Answer;
    this.catchUp();
    const answer = read();
    if (this.room.takesAnswer(bytesIn(answer))) node.answers = (node.answers ?? new Map()).set(question, answer);
    return answer;
  }

  private playNewFrame(buttons: ButtonMask): number {
    const { real, node: before, isOnTree } = this;
    this.leaveTree();
    const revision = real.cardRevision;
    const output: Output[] = [];
    this.output = isOnTree ? output : undefined;
    this.shared.isBroken = true;
    const durationMs = real.step(buttons);
    this.shared.isBroken = false;
    this.output = undefined;
    // The real machine's own count grows when it is restored, too.
    const cardRevision = before.cardRevision + (real.cardRevision === revision ? 0 : 1);
    const { frame, activity } = real;
    const node = {
      frame,
      before: isOnTree ? before : undefined,
      buttons,
      durationMs,
      output,
      activity,
      cardRevision,
    };
    this.node = this.realNode = node;
    this.isOnTree = isOnTree && this.room.takesNode(node);
    if (this.isOnTree) before.after = [...(before.after ?? []), node];
    return durationMs;
  }

  /** Gives the real machine, up to date, to do anything with. */
  private leaveTree(): Machine {
    if (this.isFollowing) {
      this.catchUp();
      this.saveAt(this.node, true);
    }
    this.isFollowing = this.isOnTree = false;
    return this.real;
  }

  private catchUp(): void {
    const { real } = this;
    const missed: TreeNode[] = [];
    let from = this.node;
    for (; from !== this.realNode && !from.saved && from.before; from = from.before) missed.push(from);
    this.isCatchingUp = true;
    if (from !== this.realNode && from.saved) {
      real.checkpoints?.restore(from.saved.checkpoint);
      if (from.saved.notes) real.debug?.restoreNotes(from.saved.notes);
    }
    for (const node of missed.reverse()) {
      real.step(node.buttons);
      if (node.frame % FRAMES_PER_CHECKPOINT === 0) this.saveAt(node, false);
    }
    this.isCatchingUp = false;
    this.realNode = this.node;
  }

  private saveAt(node: TreeNode, isFork: boolean): void {
    if (!node.saved && this.room.takesCheckpoint(isFork)) node.saved = save(this.real);
  }
}

function save({ checkpoints, debug }: Machine): TreeNode["saved"] {
  return checkpoints && { checkpoint: checkpoints.save(), notes: debug?.saveNotes() };
}

function bytesIn(answer: unknown): number {
  if (answer instanceof Map) return [...answer.values()].reduce((sum, file) => sum + bytesIn(file), 0);
  return ArrayBuffer.isView(answer) ? answer.byteLength : 0;
}
