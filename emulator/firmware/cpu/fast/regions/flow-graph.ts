import { FLASH_BYTES } from "../../../bus/memory.ts";
import { Flow } from "../../isa/datapath.ts";
import { Mark } from "../../model/code-marks.ts";
import type { Instruction, Program } from "../../model/program.ts";
import { Boundary } from "../../model/timing.ts";
import { type Profile, Reach } from "../runtime/profile.ts";

/** Engines optimise a function in more than linear time. */
const MAX_INSTRUCTIONS = 500;
/** Limits on copying called functions into a region: in all, for one function, and in depth. */
const MAX_INLINED = 200;
const MAX_CALLEE_INSTRUCTIONS = 100;
const MAX_INLINE_DEPTH = 3;

/** One activation of a guest function: the region's own, or a copy of one that it calls. */
export interface Frame {
  readonly caller: Frame | undefined;
  readonly returnAddress: number;
  readonly depth: number;
  readonly nodes: Map<number, Node>;
}

/** One instruction of a region. */
export interface Node {
  readonly instruction: Instruction;
  readonly frame: Frame;
  /** The kinds of place that it has loaded from or stored to. */
  readonly reach: number;
  /** A branch's taken edge comes first. */
  readonly edges: Edge[];
  /** Its place in reverse postorder, in which only the edges that start another turn of a loop lead back. */
  order: number;
  /** The last node that every way here passes. */
  dominator: Node | undefined;
  forwardEdgesIn: number;
  isLoopHead: boolean;
  /** The nodes that it dominates and that several edges lead to, in order. */
  readonly joins: Node[];
}

export interface Edge {
  readonly address: number;
  readonly frame: Frame;
  readonly boundary: Boundary | undefined;
  /** Undefined if the edge leaves the region. */
  to: Node | undefined;
}

/** What decides which code a region takes in. */
export interface RegionScope {
  readonly program: Program;
  readonly profile: Profile;
  /** An instruction that has run only this often is left out. */
  readonly rareRuns: number;
  /** A call that has been made this often is busy. */
  readonly busyRuns: number;
  /** Whether to end at this address of the entry's own function, with `size` instructions taken in. */
  endsAt(address: number, size: number): boolean;
}

/** Whether a call or return stays within the region, if it goes where it is expected to. */
export function isInlined({ edges }: Node): boolean {
  return edges.length === 1 && edges[0].boundary === Boundary.Transfer;
}

/** The flash code that has often run and can be reached from `entry`, busy calls included, in reverse postorder. */
export function buildFlowGraph(entry: number, scope: RegionScope): Node[] {
  const root = new Explorer(scope).explore(entry);
  if (root === undefined) return [];
  const ordered = postorder(root, new Set(), []).reverse();
  for (let order = 0; order < ordered.length; order++) ordered[order].order = order;
  for (const node of ordered) {
    if (node.forwardEdgesIn > 1) node.dominator?.joins.push(node);
    for (const edge of node.edges) follow(node, edge);
  }
  return ordered;
}

class Explorer {
  private size = 0;
  private inlined = 0;

  constructor(private readonly scope: RegionScope) {}

  /** Breadth first, so that a region that is cut short loses what lies furthest from its entry. */
  explore(entry: number): Node | undefined {
    const queue = [edgeTo(entry, newFrame(undefined, 0))];
    for (const edge of queue) {
      const { address, frame } = edge;
      edge.to = frame.nodes.get(address);
      if (edge.to || this.size === MAX_INSTRUCTIONS || (frame.depth === 0 && this.scope.endsAt(address, this.size)))
        continue;
      const instruction = this.translatableAt(address);
      if (instruction === undefined) continue;
      const edges = this.edgesOf(instruction, frame);
      edge.to = {
        instruction,
        frame,
        reach: this.scope.profile.reachAt(address),
        edges,
        order: 0,
        dominator: undefined,
        forwardEdgesIn: 0,
        isLoopHead: false,
        joins: [],
      };
      frame.nodes.set(address, edge.to);
      this.size++;
      for (let i = 0; i < edges.length; i++) queue.push(edges[i]);
    }
    return queue[0].to;
  }

  private translatableAt(address: number): Instruction | undefined {
    const { program, profile, rareRuns } = this.scope;
    if (address <= 0 || address >= FLASH_BYTES || profile.runsAt(address) <= rareRuns) return undefined;
    const instruction = program.at(address);
    if (instruction === undefined || instruction.flow === Flow.Fault || instruction.next > FLASH_BYTES)
      return undefined;
    // A side exit in the middle of a list would repeat what a device has already seen.
    const movesListToDevice = "r" in instruction.fields && profile.reachAt(address) & Reach.Device;
    return movesListToDevice || program.hasMark(address, Mark.Hooked) ? undefined : instruction;
  }

  private edgesOf(instruction: Instruction, frame: Frame): Edge[] {
    const { program, profile, busyRuns } = this.scope;
    const { address, flow, next, target } = instruction;
    const taken = (): Edge => edgeTo(target, frame, program.boundaryAfter(instruction, true));
    const onwards = (): Edge => edgeTo(next, frame, program.boundaryAfter(instruction, false));
    if (flow === Flow.Next) return [onwards()];
    if (flow === Flow.Branch) return [taken(), onwards()];
    if (flow === Flow.Goto) return [taken()];
    if (frame.caller && isLikelyReturn(instruction))
      return [edgeTo(frame.returnAddress, frame.caller, Boundary.Transfer)];
    if (flow === Flow.Return || flow === Flow.Jump) return [];
    if (
      flow === Flow.Call &&
      frame.depth < MAX_INLINE_DEPTH &&
      profile.runsAt(address) >= busyRuns &&
      this.makeRoomFor(profile.calleeAt(address))
    ) {
      return [edgeTo(profile.calleeAt(address), newFrame(frame, next), Boundary.Transfer)];
    }
    return [edgeTo(next, frame)];
  }

  private makeRoomFor(callee: number): boolean {
    const limit = Math.min(MAX_CALLEE_INSTRUCTIONS, MAX_INLINED - this.inlined);
    const reached = new Set([callee]);
    for (const address of reached) {
      const instruction = this.translatableAt(address);
      if (reached.size > limit || (instruction?.flow === Flow.Jump && !isLikelyReturn(instruction))) return false;
      if (instruction) for (const successor of instruction.successors) reached.add(successor);
    }
    this.inlined += reached.size;
    return this.translatableAt(callee) !== undefined;
  }
}

/** Some functions, such as libgcc's for `%`, pop their return address into a low register. */
function isLikelyReturn({ flow, encoding }: Instruction): boolean {
  return flow === Flow.Return || encoding.mnemonic === "bx";
}

function newFrame(caller: Frame | undefined, returnAddress: number): Frame {
  return { caller, returnAddress, depth: caller ? caller.depth + 1 : 0, nodes: new Map() };
}

function edgeTo(address: number, frame: Frame, boundary?: Boundary): Edge {
  return { address, frame, boundary, to: undefined };
}

function postorder(node: Node, visited: Set<Node>, finished: Node[]): Node[] {
  visited.add(node);
  for (const { to } of node.edges) if (to && !visited.has(to)) postorder(to, visited, finished);
  finished.push(node);
  return finished;
}

/** WebAssembly has no way to jump back into the middle of a loop, so such an edge leaves the region instead. */
function follow(from: Node, edge: Edge): void {
  const { to } = edge;
  if (to === undefined) return;
  if (to.order > from.order) {
    // An edge that resumes after service is written twice: with and without it.
    to.forwardEdgesIn += edge.boundary === undefined || edge.boundary === Boundary.Page ? 1 : 2;
    to.dominator = commonDominator(from, to.dominator ?? from);
  } else if (commonDominator(from, to) === to) to.isLoopHead = true;
  else edge.to = undefined;
}

function commonDominator(first: Node, second: Node): Node {
  let a = first;
  let b = second;
  while (a !== b) {
    if (a.order > b.order) a = a.dominator as Node;
    else b = b.dominator as Node;
  }
  return a;
}
