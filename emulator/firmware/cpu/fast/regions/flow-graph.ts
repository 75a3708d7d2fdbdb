import { FLASH_BYTES } from "../../../bus/memory.ts";
import { Flow } from "../../isa/datapath.ts";
import { Mark } from "../../model/code-marks.ts";
import type { Instruction, Program } from "../../model/program.ts";
import { Boundary } from "../../model/timing.ts";
import { type Profile, Reach } from "../runtime/profile.ts";

/** Engines optimise a function in more than linear time. */
const MAX_INSTRUCTIONS = 500;

/** One instruction of a region. */
export interface Node {
  readonly instruction: Instruction;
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
  /** Whether to end at this address, with `size` instructions taken in. */
  endsAt(address: number, size: number): boolean;
}

/** The flash code that has often run and can be reached from `entry` without following calls, in reverse postorder. */
export function buildFlowGraph(entry: number, scope: RegionScope): Node[] {
  const root = explore(entry, scope);
  if (root === undefined) return [];
  const ordered = postorder(root, new Set(), []).reverse();
  for (let order = 0; order < ordered.length; order++) ordered[order].order = order;
  for (const node of ordered) {
    if (node.forwardEdgesIn > 1) node.dominator?.joins.push(node);
    for (const edge of node.edges) follow(node, edge);
  }
  return ordered;
}

/** Breadth first, so that a region that is cut short loses what lies furthest from its entry. */
function explore(entry: number, scope: RegionScope): Node | undefined {
  const nodes = new Map<number, Node>();
  const queue = [edgeTo(entry)];
  for (const edge of queue) {
    const { address } = edge;
    edge.to = nodes.get(address);
    if (edge.to || nodes.size === MAX_INSTRUCTIONS || scope.endsAt(address, nodes.size)) continue;
    const instruction = translatableAt(address, scope);
    if (instruction === undefined) continue;
    const edges = edgesOf(instruction, scope.program);
    edge.to = {
      instruction,
      reach: scope.profile.reachAt(address),
      edges,
      order: 0,
      dominator: undefined,
      forwardEdgesIn: 0,
      isLoopHead: false,
      joins: [],
    };
    nodes.set(address, edge.to);
    for (let i = 0; i < edges.length; i++) queue.push(edges[i]);
  }
  return queue[0].to;
}

function translatableAt(address: number, { program, profile, rareRuns }: RegionScope): Instruction | undefined {
  if (address <= 0 || address >= FLASH_BYTES || profile.runsAt(address) <= rareRuns) return undefined;
  const instruction = program.at(address);
  if (instruction === undefined || instruction.flow === Flow.Fault || instruction.next > FLASH_BYTES) return undefined;
  // A side exit in the middle of a list would repeat what a device has already seen.
  const movesListToDevice = profile.reachAt(address) & Reach.Device && "r" in instruction.fields;
  return movesListToDevice || program.hasMark(address, Mark.Hooked) ? undefined : instruction;
}

function edgesOf(instruction: Instruction, program: Program): Edge[] {
  const { flow, next, target } = instruction;
  if (flow === Flow.Return || flow === Flow.Jump) return [];
  if (flow === Flow.Call || flow === Flow.System) return [edgeTo(next)];
  const edges = flow === Flow.Next ? [] : [edgeTo(target, program.boundaryAfter(instruction, true))];
  if (flow !== Flow.Goto) edges.push(edgeTo(next, program.boundaryAfter(instruction, false)));
  return edges;
}

function edgeTo(address: number, boundary?: Boundary): Edge {
  return { address, boundary, to: undefined };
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
