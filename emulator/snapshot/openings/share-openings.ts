// Runs of a compiled game that begin alike play their common opening only twice. The first run leaves a trail of its
// frames on a tree. The second replays what it shares with that, and leaves a checkpoint where they fork, with whatever
// it read on the way. Later ones start from there. A run cannot tell which of the three it is.
// Runs with the same settings and card also take turns on one machine, which keeps all that it has learnt of the game.
import type { CardOverlay } from "../../board/card.ts";
import type { Game, MachineOptions } from "../../board/machine.ts";
import { sameValues } from "../../board/same-values.ts";
import { FollowingMachine, type SharedMachine, startSharedMachine } from "./following-machine.ts";
import { type TreeNode, TreeRoom } from "./opening-tree.ts";

/** A tree keeps the card that it starts from. These bound what is kept for starts other than the latest. */
const MAX_TREES = 32;
const MAX_CARD_BYTES = 8 << 20;
/** A machine takes megabytes. */
const MAX_MACHINES = 4;

interface Tree {
  settings: string;
  card: CardOverlay;
  root?: TreeNode;
  shared?: SharedMachine;
}

/**
 * The same game, for runs that follow one another: a machine is good until the next starts. `ownMachines` lifts that,
 * for coverage, which a used machine cannot tell. A cart's state cannot be copied, so it is left as it is.
 */
export function shareOpenings(game: Game, { ownMachines = false } = {}): Game {
  if (game.kind === "cart") return game;
  /** The most recently used comes first. */
  let trees: Tree[] = [];
  let room = new TreeRoom();
  const start: Game["start"] = (options = {}) => {
    // The tree does not keep what these would have to be told.
    if (options.sound || options.onTransfer || options.onLongFrame) return game.start(options);
    if (room.isFull) {
      room = new TreeRoom();
      for (const { root } of trees) if (root) root.after = root.answers = undefined;
    }
    const { card = new Map(), ...rest } = options;
    const settings = JSON.stringify(rest);
    const isSame = (old: Tree): boolean => old.settings === settings && isSameCard(old.card, card, options);
    const tree: Tree = trees.find(isSame) ?? { settings, card };
    trees = [tree, ...worthKeeping(trees.filter((other) => other !== tree))];
    for (const old of trees.slice(MAX_MACHINES)) old.shared = undefined;
    if (!tree.root || !tree.shared || tree.shared.isBroken || ownMachines) {
      const [shared, root] = startSharedMachine(game, options);
      tree.shared = shared;
      tree.root ??= root;
    }
    return new FollowingMachine(tree.shared, options, tree.root, room);
  };
  return { ...game, start };
}

function worthKeeping(trees: readonly Tree[]): Tree[] {
  let bytes = 0;
  return trees.slice(0, MAX_TREES).filter(({ card }) => {
    for (const file of card.values()) bytes += file?.length ?? 0;
    return bytes <= MAX_CARD_BYTES;
  });
}

function isSameCard(one: CardOverlay, other: CardOverlay, { compareBytes }: MachineOptions): boolean {
  const isSameFile = (a: Uint8Array | null, b: Uint8Array | null | undefined): boolean =>
    a && b ? (compareBytes ? compareBytes(a, b) === 0 : sameValues(a, b)) : a === b;
  return one.size === other.size && [...one].every(([path, file]) => isSameFile(file, other.get(path)));
}
