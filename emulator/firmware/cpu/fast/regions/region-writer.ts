import { type AccessSize, FLASH_OFFSET } from "../../../bus/memory.ts";
import { Flow } from "../../isa/datapath.ts";
import { Exit } from "../../model/runner.ts";
import { Boundaries, isDueAt } from "../runtime/boundaries.ts";
import { Emitter, Local } from "../runtime/emitter.ts";
import { addRun, countsOf, ONE_RUN } from "../runtime/profile.ts";
import { callHelper, Helper } from "../runtime/runtime.ts";
import { Code, type Expression, load, Op } from "../wasm/code.ts";
import { type Edge, type Frame, isInlined, type Node } from "./flow-graph.ts";
import { findLiveness, type Liveness } from "./liveness.ts";

/** This many calls take about as long as interpreting `HEAT_STEP` instructions. A power of two. */
const CALLS_PER_HEAT_STEP = 512;

/** The body of a function that does what `Interpreter.run` would, from the first node until it leaves the region. */
export function writeRegion(
  nodes: Node[],
  countsCalls: boolean,
  readConstant: (address: number, size: AccessSize) => number,
): Code {
  const code = new Code();
  const emitter = new Emitter(code, readConstant);
  const boundaries = new Boundaries(code, emitter);
  boundaries.writeStart();
  new RegionWriter(
    code,
    emitter,
    boundaries,
    findLiveness(nodes),
    countsCalls ? nodes[0].instruction.address : undefined,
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
    private readonly emitter: Emitter,
    private readonly boundaries: Boundaries,
    private readonly liveness: Liveness,
    /** The region's entry, if the translator wants to hear of its calls. */
    private readonly watchedEntry: number | undefined,
  ) {}

  /** Writes a node and all that it dominates. */
  writeTree(node: Node): void {
    const { code, emitter } = this;
    const { joins } = node;
    if (node.isLoopHead) {
      emitter.leaveForJoin(this.liveness.carried[node.order]);
      code.open(Op.Loop, node.instruction);
      this.arriveAt(node);
    }
    for (let i = joins.length - 1; i >= 0; i--) code.open(Op.Block, joins[i]);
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
    // The first instruction cannot be left to others: they would come straight back here.
    const outcome = emitter.execute(
      instruction,
      node.reach,
      node.order === 0 ? undefined : () => this.writeRetreat(node),
    );
    switch (instruction.flow) {
      case Flow.Branch:
        emitter.aside(outcome, () => {
          emitter.spend(1);
          this.writeEdge(node, edges[0]);
        });
        break;
      case Flow.System:
        this.boundaries.writeSystem(instruction.address, instruction.next, instruction.hasControl);
        break;
      case Flow.Call:
      case Flow.Return:
      case Flow.Jump:
        if (isInlined(node)) this.expectTarget(node, outcome);
        else if (instruction.flow === Flow.Call) this.writeCall(node, outcome);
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

  private writeRetreat({ instruction, order, frame }: Node): void {
    this.emitter.handOver(instruction.address, this.liveness.observed[order]);
    this.leave(frame);
  }

  private expectTarget(node: Node, target: Expression): void {
    const surprise = this.emitter.xor(target, node.edges[0].address);
    if (surprise !== 0) this.emitter.aside(surprise, () => this.writeDeparture(node, target));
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
      emitter.count();
      emitter.aside(isDueAt(boundary), () => {
        emitter.handOver(edge.address);
        this.boundaries.writeService(boundary);
        emitter.takeOver();
        this.writeGoto(from, edge);
      });
    }
    this.writeGoto(from, edge);
  }

  private writeGoto(from: Node, { to, address, frame }: Edge): void {
    const { code, emitter } = this;
    if (to === undefined) {
      emitter.handOver(address);
      this.leave(frame);
    } else if (to.order > from.order && to.forwardEdgesIn === 1) this.writeTree(to);
    else {
      emitter.leaveForJoin(this.liveness.carried[to.order]);
      code.branch(to.order > from.order ? to : to.instruction);
    }
  }
}
