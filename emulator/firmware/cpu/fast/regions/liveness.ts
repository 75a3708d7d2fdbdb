import { Flow } from "../../isa/datapath.ts";
import { SLOT_COUNT } from "../layout.ts";
import type { Node } from "./flow-graph.ts";

const ALL_SLOTS = (1 << SLOT_COUNT) - 1;

/** Masks of slots on arrival at each node, by its `order`. */
export interface Liveness {
  /** Those that must be in their local variables. The others are right in memory, or never looked at again. */
  readonly carried: Int32Array;
  /** Those whose word in memory may be out of date. */
  readonly dirty: Int32Array;
  /** Those that anything may yet look at. */
  readonly observed: Int32Array;
}

export function findLiveness(nodes: readonly Node[]): Liveness {
  const dirty = findDirty(nodes);
  const used = findWanted(nodes, 0);
  const observed = findWanted(nodes, ALL_SLOTS);
  return { carried: used.map((slots, order) => slots | (dirty[order] & observed[order])), dirty, observed };
}

/** Whether the node hands all slots over to other code, through memory. */
export function handsOver(node: Node): boolean {
  const { flow } = node.instruction;
  return flow !== Flow.Next && flow !== Flow.Branch && flow !== Flow.Goto;
}

function findDirty(nodes: readonly Node[]): Int32Array {
  const dirty = new Int32Array(nodes.length);
  for (let settled = false; !settled; ) {
    settled = true;
    for (const node of nodes) {
      const after = handsOver(node) ? 0 : dirty[node.order] | (node.instruction.microcode.writes & ALL_SLOTS);
      for (const { to } of node.edges) {
        if (to === undefined || (after & ~dirty[to.order]) === 0) continue;
        dirty[to.order] |= after;
        if (to.order <= node.order) settled = false;
      }
    }
  }
  return dirty;
}

/** The slots that may be read before they are next written, if other code reads those in `wantedOutside`. */
function findWanted(nodes: readonly Node[], wantedOutside: number): Int32Array {
  const wanted = new Int32Array(nodes.length);
  for (let settled = false; !settled; ) {
    settled = true;
    for (let order = nodes.length - 1; order >= 0; order--) {
      const node = nodes[order];
      let after = 0;
      if (handsOver(node)) after = wantedOutside;
      else {
        for (const { to, boundary } of node.edges) {
          after |= (to ? wanted[to.order] : wantedOutside) | (boundary === undefined ? 0 : wantedOutside);
        }
      }
      const before = (node.instruction.microcode.reads & ALL_SLOTS) | (after & ~node.instruction.microcode.writes);
      if (node.isLoopHead && before !== wanted[order]) settled = false;
      wanted[order] = before;
    }
  }
  return wanted;
}
