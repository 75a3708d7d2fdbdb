import type { AccessSize } from "../../memory.ts";
import { PC } from "../core-words.ts";
import { Flow } from "../datapath.ts";
import { Exit } from "../runner.ts";
import { PATIENCE_CYCLES } from "../timeline.ts";
import { Emitter, Local } from "./emitter.ts";
import type { Edge, Node } from "./flow-graph.ts";
import { findLiveness, type Liveness } from "./liveness.ts";
import { emitRunFunction, Helper, loadWord } from "./runtime.ts";
import { Code, call, type Expression, local, Op, operation } from "./wasm-code.ts";

const DEPTH = local(Local.Depth);

/** The body of a function that does what `Interpreter.run` would, from the first node until it leaves the region. */
export function writeRegion(nodes: Node[], readConstant: (address: number, size: AccessSize) => number): Code {
  const code = new Code();
  const emitter = new Emitter(code, readConstant);
  code.returnIf(operation(Op.AtMostSigned, DEPTH, 0), Exit.Unwind);
  emitter.takeOver();
  new RegionWriter(code, emitter, findLiveness(nodes)).writeTree(nodes[0]);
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
    private readonly liveness: Liveness,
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
    const { code, emitter } = this;
    const { instruction, edges } = node;
    const outcome = emitter.execute(instruction);
    switch (instruction.flow) {
      case Flow.Branch:
        emitter.aside(outcome, () => {
          emitter.spend(1);
          this.writeEdge(node, edges[0]);
        });
        break;
      case Flow.Call:
        this.writeTransfer(outcome);
        this.writeCall(instruction.next);
        break;
      case Flow.System:
        emitter.handOver(instruction.next);
        code.returnIf(call(Helper.Control, DEPTH, instruction.address), Exit.Unwind);
        emitter.takeOver();
        break;
      case Flow.Return:
      case Flow.Jump:
        this.writeTransfer(outcome);
        code.return(instruction.flow === Flow.Return ? Exit.Returned : Exit.Jumped);
        return;
    }
    this.writeEdge(node, edges[edges.length - 1]);
  }

  /** The boundary at a call, a return or a computed jump. */
  private writeTransfer(target: Expression): void {
    const { code } = this;
    this.emitter.handOver(target);
    code.if(countdownAtMost(-PATIENCE_CYCLES));
    code.returnIf(call(Helper.Serve, DEPTH, 0), Exit.Unwind);
    code.end();
  }

  private writeCall(returnAddress: number): void {
    const { code } = this;
    emitRunFunction(code, operation(Op.Subtract, DEPTH, 1), Local.Scratch);
    code.returnIf(local(Local.Scratch), Exit.Unwind);
    code.returnIf(operation(Op.NotEqual, loadWord(PC), returnAddress), Exit.Jumped);
    this.emitter.takeOver();
  }

  private writeEdge(from: Node, edge: Edge): void {
    const { code, emitter } = this;
    if (edge.closesLoop) {
      emitter.count();
      emitter.aside(countdownAtMost(0), () => {
        emitter.handOver(edge.address);
        code.returnIf(call(Helper.Serve, DEPTH, 1), Exit.Unwind);
        emitter.takeOver();
        this.writeGoto(from, edge);
      });
    }
    this.writeGoto(from, edge);
  }

  private writeGoto(from: Node, { to, address }: Edge): void {
    const { code, emitter } = this;
    if (to === undefined) {
      emitter.handOver(address);
      code.return(Exit.Jumped);
    } else if (to.order > from.order && to.forwardEdgesIn === 1) this.writeTree(to);
    else {
      emitter.leaveForJoin(this.liveness.carried[to.order]);
      code.branch(to.order > from.order ? to : to.instruction);
    }
  }
}

function countdownAtMost(cycles: number): Expression {
  return operation(Op.AtMostSigned, local(Local.CyclesLeft), cycles);
}
