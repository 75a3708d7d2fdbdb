import type { Instruction } from "../../isa/datapath.ts";

/** The ways through a handler that have been seen, calls included. They share their beginnings and never rejoin. */
export interface PathTree {
  /** Undefined at the root. */
  readonly instruction?: Instruction;
  readonly followers: PathTree[];
}

/** Returns how many nodes that added. */
export function addPath(root: PathTree, path: readonly Instruction[]): number {
  let added = 0;
  let node = root;
  for (const instruction of path) {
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
