import type { AccessSize } from "../../../bus/memory.ts";
import { Flow, isTransfer } from "../../isa/datapath.ts";
import { Exit } from "../../model/interpreter.ts";
import type { Parts } from "../../model/parts.ts";
import type { Program } from "../../model/program.ts";
import { Boundary, type MemoryTiming } from "../../model/timing.ts";
import { Boundaries } from "../runtime/boundaries.ts";
import { Local } from "../runtime/emitter.ts";
import type { Instrumentation } from "../runtime/instrumentation.ts";
import { Reach } from "../runtime/profile.ts";
import { callHelper, Helper } from "../runtime/runtime.ts";
import { Code, Hint, local, Op } from "../wasm/code.ts";
import { writeBulkTurns } from "./bulk-loop.ts";
import type { Edge, Node } from "./flow-graph.ts";
import { findLiveness, handsOver, type Liveness } from "./liveness.ts";
import { RegionEmitter } from "./region-emitter.ts";

/** The body of a function that does what `Interpreter.interpret` would, from the first node until it leaves. */
export function writeRegion(
  { timing, program, memory }: Pick<Parts, "timing" | "program" | "memory">,
  nodes: Node[],
  readConstant: (address: number, size: AccessSize) => number,
  instrumentation: Instrumentation | undefined,
): Code {
  const code = new Code();
  const emitter = new RegionEmitter(code, timing, memory, readConstant);
  const boundaries = new Boundaries(code, emitter);
  boundaries.writeStart();
  new RegionWriter(code, emitter, boundaries, program, findLiveness(nodes), instrumentation).writeTree(nodes[0]);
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
      if (!this.instrumentation)
        writeBulkTurns(code, node, { program: this.program, timing: emitter.timing as MemoryTiming });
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
    const { emitter, boundaries } = this;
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
    if (flow === Flow.Return || flow === Flow.Jump) {
      boundaries.writeDeparture(flow, outcome);
      return;
    }
    if (flow === Flow.System) boundaries.writeSystem(address, next, instruction.encoding.control !== undefined);
    else if (flow === Flow.Call) boundaries.writeCall(outcome, next);
    this.writeEdge(node, edges[edges.length - 1]);
  }

  /** The first instruction goes to the reference interpreter: the fast one would come straight back here. */
  private writeSideExit({ instruction, order }: Node): void {
    this.emitter.handOver(instruction.address, this.liveness.observed[order]);
    this.code.return(order === 0 ? callHelper(Helper.Interpret, local(Local.Depth)) : Exit.Jumped);
  }

  private writeEdge(from: Node, edge: Edge): void {
    const { emitter } = this;
    const { boundary } = edge;
    if (boundary !== undefined) {
      // Service at a page is so rare that it is not worth a way back in.
      const resumes = boundary !== Boundary.Page;
      if (resumes) emitter.count();
      emitter.leaveIf(
        this.boundaries.isDueAt(boundary),
        () => {
          emitter.handOver(edge.address);
          this.boundaries.writeService(boundary);
          if (resumes) {
            emitter.takeOver();
            this.writeGoto(from, edge);
          } else this.code.return(Exit.Jumped);
        },
        Hint.Seldom,
      );
    }
    this.writeGoto(from, edge);
  }

  private writeGoto(from: Node, { to, address }: Edge): void {
    const { code, emitter } = this;
    if (to === undefined) {
      emitter.handOver(address);
      code.return(Exit.Jumped);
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
