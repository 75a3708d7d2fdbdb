import type { Instruction } from "../../model/program.ts";

/** The ways on through a handler that have been seen, calls included. They share their beginnings and never rejoin. */
export interface TraceNode {
  readonly instruction: Instruction;
  readonly followers: TraceNode[];
}

/** Returns how many nodes that added. */
export function addTrace(starts: TraceNode[], trace: readonly Instruction[]): number {
  let added = 0;
  let nodes = starts;
  for (const instruction of trace) {
    let node = nodes.find((known) => known.instruction === instruction);
    if (node === undefined) {
      node = { instruction, followers: [] };
      nodes.push(node);
      added++;
    }
    nodes = node.followers;
  }
  return added;
}
