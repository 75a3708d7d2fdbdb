import type { Instruction } from "../../model/program.ts";

/** The ways through a handler that have been seen, calls included. They share their beginnings and never rejoin. */
export interface TraceTree {
  /** Undefined at the root. */
  readonly instruction?: Instruction;
  readonly followers: TraceTree[];
}

/** Returns how many nodes that added. */
export function addTrace(root: TraceTree, trace: readonly Instruction[]): number {
  let added = 0;
  let node = root;
  for (const instruction of trace) {
    let follower = node.followers.find((known) => known.instruction === instruction);
    if (follower === undefined) {
      follower = { instruction, followers: [] };
      node.followers.push(follower);
      added++;
    }
    node = follower;
  }
  return added;
}
