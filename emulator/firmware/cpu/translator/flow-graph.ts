import { FLASH_BYTES } from "../../memory.ts";
import { Flow, type Instruction } from "../datapath.ts";
import { type Program, successorsOf } from "../program.ts";

/** Engines optimise a function in more than linear time. */
const MAX_INSTRUCTIONS = 800;

/** One instruction of a region. */
export interface Node {
  readonly instruction: Instruction;
  /** In the order of `successorsOf`. */
  readonly edges: Edge[];
  /** Its place in reverse postorder, in which only the edges that start another turn of a loop lead back. */
  order: number;
  /** The last node that every way here passes. */
  dominator?: Node;
  forwardEdgesIn: number;
  isLoopHead: boolean;
  /** The nodes that it dominates and that several edges lead to, in order. */
  readonly joins: Node[];
}

export interface Edge {
  readonly address: number;
  /** Undefined if the edge leaves the region. */
  to?: Node;
  /** Whether interrupts are taken on this edge. */
  readonly closesLoop: boolean;
}

/** The flash code that has run and can be reached from `entry` without following calls, in reverse postorder. */
export function buildFlowGraph(program: Program, entry: number): Node[] {
  const nodes = discover(program, entry);
  if (nodes.size === 0) return [];
  const ordered = postorder(nodes.get(entry) as Node, nodes, new Set(), []).reverse();
  for (const [order, node] of ordered.entries()) node.order = order;
  for (const node of ordered) {
    if (node.forwardEdgesIn > 1) node.dominator?.joins.push(node);
    for (const edge of node.edges) follow(node, edge);
  }
  return ordered;
}

/** Breadth first, so that a region that is cut short loses what lies furthest from its entry. */
function discover(program: Program, entry: number): Map<number, Node> {
  const nodes = new Map<number, Node>();
  const addresses = new Set([entry]);
  for (const address of addresses) {
    if (nodes.size === MAX_INSTRUCTIONS) break;
    const instruction = program.at(address);
    if (!instruction?.hasRun || instruction.next > FLASH_BYTES) continue;
    const branches = instruction.flow === Flow.Branch || instruction.flow === Flow.Goto;
    const edges = successorsOf(instruction).map((successor, index): Edge => {
      addresses.add(successor);
      return {
        address: successor,
        to: undefined,
        closesLoop: branches && index === 0 && program.closesLoop(instruction),
      };
    });
    nodes.set(address, {
      instruction,
      edges,
      order: 0,
      dominator: undefined,
      forwardEdgesIn: 0,
      isLoopHead: false,
      joins: [],
    });
  }
  return nodes;
}

function postorder(node: Node, nodes: Map<number, Node>, visited: Set<Node>, finished: Node[]): Node[] {
  visited.add(node);
  for (const edge of node.edges) {
    edge.to = nodes.get(edge.address);
    if (edge.to && !visited.has(edge.to)) postorder(edge.to, nodes, visited, finished);
  }
  finished.push(node);
  return finished;
}

/** WebAssembly has no way to jump back into the middle of a loop, so such an edge leaves the region instead. */
function follow(from: Node, edge: Edge): void {
  const { to } = edge;
  if (to === undefined) return;
  if (to.order > from.order) {
    // An edge that closes a loop is written twice: with and without a call for service.
    to.forwardEdgesIn += edge.closesLoop ? 2 : 1;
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
