import { type AccessSize, FLASH_OFFSET } from "../../../bus/memory.ts";
import { Flow, isTransfer } from "../../isa/datapath.ts";
import { Exit } from "../../model/interpreter.ts";
import type { Parts } from "../../model/parts.ts";
import type { Program } from "../../model/program.ts";
import { Boundary } from "../../model/timing.ts";
import { Boundaries } from "../runtime/boundaries.ts";
import { Local } from "../runtime/emitter.ts";
import type { Instrumentation } from "../runtime/instrumentation.ts";
import { addRun, countsOf, ONE_RUN, Reach } from "../runtime/profile.ts";
import { callHelper, Helper } from "../runtime/runtime.ts";
import { Code, type Expression, load, local, Op } from "../wasm/code.ts";
import { type Edge, type Frame, isInlined, type Node } from "./flow-graph.ts";
import { findLiveness, handsOver, type Liveness } from "./liveness.ts";
import { RegionEmitter } from "./region-emitter.ts";

/** This many calls take about as long as interpreting `HEAT_STEP` instructions. A power of two. */
const CALLS_PER_HEAT_STEP = 512;

/** The body of a function that does what `Interpreter.interpret` would, from the first node until it leaves. */
export function writeRegion(
  { timing, program }: Pick<Parts, "timing" | "program">,
  nodes: Node[],
  countsCalls: boolean,
  readConstant: (address: number, size: AccessSize) => number,
  instrumentation: Instrumentation | undefined,
): Code {
  const code = new Code();
  const emitter = new RegionEmitter(code, timing, readConstant);
  const boundaries = new Boundaries(code, emitter);
  boundaries.writeStart();
  new RegionWriter(
    code,
    emitter,
    boundaries,
    program,
    findLiveness(nodes),
    countsCalls ? nodes[0].instruction.address : undefined,
    instrumentation,
  ).writeTree(nodes[0]);
  return code;
}

/**
 * Turns a flow graph into nested blocks and loops along its dominator tree (Ramsey, "Beyond Relooper", 2022).
 * A node is the label of the block that ends before it, and its instruction the label of the loop that it heads.
 */
class RegionWriter {
  constructor(
    private readonly code: Code,
    private readonly emitter: RegionEmitter,
    private readonly boundaries: Boundaries,
    private readonly program: Program,
    private readonly liveness: Liveness,
    /** The region's entry, if the translator wants to hear of its calls. */
    private readonly watchedEntry: number | undefined,
    private readonly instrumentation: Instrumentation | undefined,
  ) {}

  /** Writes a node and all that it dominates. `previous` is given where only that can have run just before it. */
  writeTree(node: Node, previous?: Node): void {
    const { code, emitter } = this;
    const { joins } = node;
    if (node.isLoopHead) {
      emitter.leaveForJoin(this.liveness.carried[node.order]);
      code.open(Op.Loop, node.instruction);
      this.arriveAt(node);
    }
    for (let i = joins.length - 1; i >= 0; i--) code.open(Op.Block, joins[i]);
    this.instrumentation?.({
      code,
      emitter,
      address: node.instruction.address,
      previous: node.isLoopHead ? undefined : previous?.instruction.address,
      leaveIf: (condition) => emitter.leaveIf(condition, () => this.writeSideExit(node)),
    });
    this.writeInstruction(node);
    for (let i = 0; i < joins.length; i++) {
      code.end();
      this.arriveAt(joins[i]);
      this.writeTree(joins[i]);
    }
    if (node.isLoopHead) code.end();
  }

  private arriveAt({ order }: Node): void {
    this.emitter.arriveAtJoin(this.liveness.carried[order], this.liveness.dirty[order]);
  }

  private writeInstruction(node: Node): void {
    const { emitter } = this;
    const { instruction, edges } = node;
    const { flow, address, next } = instruction;
    const outcome = emitter.execute(instruction, reachOf(node), () => this.writeSideExit(node));
    if (flow === Flow.Branch) {
      emitter.leaveIf(outcome, () => {
        emitter.spend(this.program.cyclesAfter(instruction, true));
        this.writeEdge(node, edges[0]);
      });
    }
    emitter.spend(this.program.cyclesAfter(instruction, flow === Flow.Goto || isTransfer(flow)));
    switch (flow) {
      case Flow.System:
        this.boundaries.writeSystem(address, next, instruction.encoding.control !== undefined);
        break;
      case Flow.Call:
      case Flow.Return:
      case Flow.Jump:
        if (isInlined(node)) this.expectTarget(node, outcome);
        else if (flow === Flow.Call) this.writeCall(node, outcome);
        else {
          this.writeDeparture(node, outcome);
          return;
        }
    }
    this.writeEdge(node, edges[edges.length - 1]);
  }

  private writeCall({ instruction: { address, next }, frame }: Node, target: Expression): void {
    const { code, emitter: x, watchedEntry } = this;
    if (watchedEntry !== undefined) {
      const runs = countsOf(x, FLASH_OFFSET + address);
      code.emit(addRun(x, runs));
      code.if(x.not(x.and(load(4, runs), ONE_RUN * (CALLS_PER_HEAT_STEP - 1))));
      code.set(Local.Scratch, callHelper(Helper.Warm, watchedEntry));
      code.end();
    }
    this.boundaries.writeCall(target, next, () => this.leave(frame));
  }

  /** The first instruction goes to the reference interpreter: the fast one would come straight back here. */
  private writeSideExit({ instruction, order, frame }: Node): void {
    this.emitter.handOver(instruction.address, this.liveness.observed[order]);
    if (order === 0) this.code.return(callHelper(Helper.Interpret, local(Local.Depth)));
    else this.leave(frame);
  }

  private expectTarget(node: Node, target: Expression): void {
    const surprise = this.emitter.xor(target, node.edges[0].address);
    if (surprise !== 0) this.emitter.leaveIf(surprise, () => this.writeDeparture(node, target));
  }

  /** A call, return or computed jump after which the region does not go on. */
  private writeDeparture({ instruction: { flow, next }, frame }: Node, target: Expression): void {
    this.boundaries.writeTransfer(target);
    if (flow === Flow.Return && frame.caller === undefined) this.code.return(Exit.Returned);
    else {
      if (flow === Flow.Call) this.boundaries.finishFunction(next);
      this.leave(flow === Flow.Return ? (frame.caller as Frame) : frame);
    }
  }

  /** With the state handed over, lets other code finish the functions that were inlined, and then the region's own. */
  private leave(frame: Frame): void {
    for (let inner = frame; inner.caller; inner = inner.caller) this.boundaries.finishFunction(inner.returnAddress);
    this.code.return(Exit.Jumped);
  }

  private writeEdge(from: Node, edge: Edge): void {
    const { emitter } = this;
    const { boundary } = edge;
    if (boundary !== undefined) {
      // Service at a page is so rare that it is not worth a way back in.
      const resumes = boundary !== Boundary.Page;
      if (resumes) emitter.count();
      emitter.leaveIf(this.boundaries.isDueAt(boundary), () => {
        emitter.handOver(edge.address);
        this.boundaries.writeService(boundary);
        if (resumes) {
          emitter.takeOver();
          this.writeGoto(from, edge);
        } else this.leave(edge.frame);
      });
    }
    this.writeGoto(from, edge);
  }

  private writeGoto(from: Node, { to, address, frame }: Edge): void {
    const { code, emitter } = this;
    if (to === undefined) {
      emitter.handOver(address);
      this.leave(frame);
    } else if (to.order > from.order && to.forwardEdgesIn === 1) this.writeTree(to, handsOver(from) ? undefined : from);
    else {
      emitter.leaveForJoin(this.liveness.carried[to.order]);
      code.branch(to.order > from.order ? to : to.instruction);
    }
  }
}

/** A side exit from the first instruction is slow, and may be taken at every turn of a loop, so it is ready for more. */
function reachOf({ order, reach, instruction }: Node): number {
  if (order > 0) return reach;
  return "r" in instruction.fields ? Reach.Ram | Reach.Flash : reach | Reach.Device;
}
