import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { createLevel } from "../../carts/tilemap/level.ts";
import { DIRECTIONS, Quest } from "../../carts/tilemap/quest.ts";
import { isSolid, Tile } from "../../carts/tilemap/tiles.ts";
import { WORLDS } from "../../carts/tilemap/worlds.ts";

const OPEN = ["....", "....", "....", "...."];

const world = (plan, [x, y] = [0, 0], ...ghosts) => ({
  name: "",
  plan,
  entry: { x, y },
  ghosts: ghosts.map(([x, y]) => ({ x, y })),
});
const at = ({ x, y }) => [x, y];

function start(...worlds) {
  const events = [];
  const quest = new Quest(worlds, 0, (event) => events.push(event));
  const play = (frames, ...held) => {
    for (let frame = 0; frame < frames; frame++) quest.update(held);
    return at(quest.fox);
  };
  return { quest, events, play, tile: (column, row) => quest.level.layer().grid.typeAt(column, row) };
}

test("of the nine basic tiles, lawn, an open door and floor can be walked on", () => {
  const reached = [..."~.T*#DOk_"].map((tile) => start(world([`.${tile}`], [4, 0])).play(1, "right")[0]);
  assert.equal(reached, [4, 5, 4, 4, 4, 4, 5, 4, 5]);
  assert.equal(
    [
      Tile.water,
      Tile.lawn,
      Tile.tree,
      Tile.roughGrass,
      Tile.wall,
      Tile.closedDoor,
      Tile.openDoor,
      Tile.key,
      Tile.floor,
    ],
    [0, 1, 2, 3, 4, 5, 6, 7, 8],
  );
});

test("each held direction moves the fox a pixel", () => {
  const { play } = start(world(OPEN, [20, 20]));
  assert.equal(play(3, "right", "down"), [23, 23]);
  assert.equal(play(1, "left", "right", "up"), [23, 22]);
});

test("left is tried before right, and both before up and down", () => {
  assert.equal(start(world(["#..."], [16, 0])).play(1, "right", "left"), [17, 0]);
  assert.equal(start(world(["..", ".#"], [4, 1])).play(1, "down", "right"), [5, 1]);
});

test("a diagonal push slides along a wall", () => {
  assert.equal(start(world([".#", ".#", ".#"], [2, 0])).play(10, "right", "down"), [4, 10]);
});

test("the far corners are 11 and 14 pixels on, so a corridor takes two heights and five columns", () => {
  const heights = [15, 16, 17, 18].filter((y) => start(world([".#", "..", ".#"], [4, y])).play(1, "right")[0] === 5);
  assert.equal(heights, [16, 17]);
  const columns = [15, 16, 20, 21].filter((x) => start(world(["...", "#.#"], [x, 1])).play(1, "down")[1] === 2);
  assert.equal(columns, [16, 20]);
});

test("the step that takes a key or opens a door is refused, and the next is not", () => {
  const { quest, events, play, tile } = start(world([".kD."], [4, 0]));
  assert.equal([play(1, "right"), quest.keys, tile(1, 0)], [[4, 0], 1, Tile.floor]);
  assert.equal(play(16, "right"), [20, 0]);
  assert.equal([play(1, "right"), quest.keys, tile(2, 0)], [[20, 0], 0, Tile.openDoor]);
  assert.equal(play(1, "right"), [21, 0]);
  assert.equal(events, ["key", "door"]);
});

test("one corner is enough to take a key, and a door without a key is a wall", () => {
  const corner = start(world([".#", ".k"], [4, 2]));
  corner.play(1, "right");
  assert.is(corner.quest.keys, 1);
  const { play, tile } = start(world([".D."]));
  assert.equal([play(30, "right"), tile(1, 0)], [[4, 0], Tile.closedDoor]);
});

test("every fourth frame each ghost steps towards the fox, through the others", () => {
  const { quest, play } = start(world(OPEN, [0, 0], [40, 40], [40, 40], [0, 45]));
  play(3);
  assert.equal(quest.ghosts.map(at), [
    [40, 40],
    [40, 40],
    [0, 45],
  ]);
  play(5);
  assert.equal(quest.ghosts.map(at), [
    [38, 38],
    [38, 38],
    [0, 43],
  ]);
});

test("a ghost steps in x before y", () => {
  const { quest, play } = start(world(["....", ".#..", "....", "...."], [50, 48], [4, 1]));
  play(4);
  assert.equal(at(quest.ghosts[0]), [5, 1]);
});

for (const obstacle of "kD~") {
  test(`a ghost is stopped by "${obstacle}", and leaves it as it is`, () => {
    const { quest, events, play } = start(world([`.${obstacle}.`], [0, 0], [36, 0]));
    quest.keys = 1;
    play(100);
    assert.equal([at(quest.ghosts[0]), quest.keys, events], [[32, 0], 1, []]);
  });
}

for (const [ghost, outcome] of [
  [[32, 20], undefined],
  [[31, 34], "caught"],
  [[20, 35], undefined],
  [[8, 20], undefined],
  [[9, 6], "caught"],
]) {
  test(`a ghost at ${ghost} ${outcome ? "catches" : "only touches"} a fox at 20,20`, () => {
    const { quest, play } = start(world(OPEN, [20, 20], ghost));
    play(1);
    assert.is(quest.outcome, outcome);
  });
}

test("play stops once the fox is caught", () => {
  const { quest, events, play } = start(world(OPEN, [20, 20], [21, 21]));
  play(1);
  assert.equal([play(20, "left"), at(quest.ghosts[0]), events], [[20, 20], [21, 21], ["caught"]]);
});

test("the fox crosses an edge at the same height, flush with the other side, and ghosts start again", () => {
  const { quest, play } = start(world(OPEN, [51, 7], [0, 40]), world(["......", "......"], [0, 0], [80, 9]));
  assert.equal([play(1, "right"), quest.worldIndex], [[52, 7], 0]);
  assert.equal([play(1, "right"), quest.worldIndex], [[0, 7], 1]);
  play(38);
  assert.equal(quest.ghosts.map(at), [[70, 7]]);
  assert.equal([play(1, "left"), quest.worldIndex, quest.ghosts.map(at)], [[52, 7], 0, [[0, 40]]]);
  assert.equal([play(1, "right"), quest.ghosts.map(at)], [[0, 7], [[80, 9]]]);
});

test("the top, the bottom and a side with no neighbour are solid", () => {
  const { play } = start(world(OPEN, [20, 20]));
  assert.equal(play(99, "left", "up"), [0, 0]);
  assert.equal(play(99, "right", "down"), [52, 49]);
});

test("keys and changed tiles last from world to world, but not into a new attempt", () => {
  const worlds = [world([".kkD."]), world(["..."])];
  const { quest, play, tile } = start(...worlds);
  play(80, "right");
  assert.equal([quest.worldIndex, quest.keys], [1, 1]);
  play(20, "left");
  assert.equal([quest.worldIndex, quest.keys, tile(1, 0), tile(3, 0)], [0, 1, Tile.floor, Tile.openDoor]);
  assert.is(start(...worlds).tile(3, 0), Tile.closedDoor);
});

test("the three worlds differ in size and entry point, and only the last needs a byte a tile", () => {
  const levels = WORLDS.map(createLevel);
  assert.equal(
    WORLDS.map(({ ghosts }) => ghosts.length),
    [3, 1, 2],
  );
  assert.equal(
    levels.map(({ width, height }) => [width, height]),
    [
      [256, 256],
      [352, 288],
      [240, 304],
    ],
  );
  assert.equal(
    levels.map((level) => level.layer().grid.data.length),
    [128, (22 * 18) / 2, 15 * 19],
  );
  assert.is(new Set(WORLDS.map(({ entry }) => String(at(entry)))).size, 3);
  assert.ok(new Set(WORLDS[2].plan.join("").replace("D", "DO")).size > 16);
});

test("neighbouring worlds are open on the same rows", () => {
  const openRows = (world, side) => {
    const { grid } = createLevel(world).layer();
    return [...world.plan.keys()].filter((row) => !isSolid(grid.typeAt(side * (grid.columns - 1), row)));
  };
  for (const west of [0, 1]) assert.equal(openRows(WORLDS[west], 1), openRows(WORLDS[west + 1], 0));
});

test("the first world has one key, and its one door bars the only way out", () => {
  const cells = WORLDS[0].plan.join("");
  const reached = new Set([(WORLDS[0].entry.y >> 4) * 16 + (WORLDS[0].entry.x >> 4)]);
  for (const cell of reached) {
    for (const next of [cell - 1, cell + 1, cell - 16, cell + 16]) if ("._,bk".includes(cells[next])) reached.add(next);
  }
  assert.equal([cells.match(/k/g).length, cells.match(/D/g).length], [1, 1]);
  assert.ok(reached.has(cells.indexOf("k")));
  assert.not([...reached].some((cell) => cell % 16 === 15));
});

test("whatever is pressed, nobody ends up in a solid tile", () => {
  const moves = fc.array(fc.tuple(fc.subarray([...DIRECTIONS]), fc.nat(120)), { minLength: 5 });
  fc.assert(
    fc.property(fc.nat(2), moves, (worldIndex, script) => {
      const quest = new Quest(WORLDS, worldIndex, () => {});
      return script.every(([held, frames]) => {
        for (let frame = 0; frame < frames; frame++) quest.update(held);
        return [quest.fox, ...quest.ghosts].every((box) => !quest.level.collides(box, isSolid));
      });
    }),
    { seed: 1 },
  );
});

test.run();
