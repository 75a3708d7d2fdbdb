import { once } from "node:events";
import { readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { zipSync } from "fflate";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { unpackBundle } from "../../../emulator/formats/packed-bundle.ts";
import { gbmeta } from "../../helpers/cli.ts";
import { startPlay } from "../../helpers/play.ts";
import { scratch } from "../../helpers/scratch.ts";

const project = scratch({
  "game/cart.ts": 'import { word } from "./word";\nexport const loop = () => console.log(word);',
  "game/word.ts": 'export const word = "first";',
  "game/secret.txt": "private",
});
const server = await startPlay(["game"], project);
const { origin, port } = new URL(server.url);
const session = await (await fetch(`${origin}/api/session`)).json();
const BYTES = Uint8Array.of(1, 2, 3);

const fetchGame = () => fetch(`${origin}/api/games/own`);
const listProject = () => readdirSync(project, { recursive: true }).sort();

function postTest(paths: string[], headers: object = { origin, "x-gbmeta-token": session.token }) {
  const body = zipSync(Object.fromEntries(paths.map((path) => [path, BYTES])));
  return fetch(`${origin}/api/tests/own`, { method: "POST", headers: { ...headers }, body });
}

/** Unlike fetch, sends the path and the Host header just as given. */
async function statusOf(path: string, host = `localhost:${port}`) {
  const [response] = await once(get({ host: "127.0.0.1", port, path, headers: { host } }), "response");
  return response.resume().statusCode;
}

async function afterChange(change: () => void) {
  const events = (await fetch(`${origin}/api/changes`)).body.getReader();
  change();
  assert.match(new TextDecoder().decode((await events.read()).value), "data: own");
  await events.cancel();
  return fetchGame();
}

test("it listens on loopback, and lists the game before the bundled carts", () => {
  assert.match(server.url, /^http:\/\/127\.0\.0\.1:\d+\/$/);
  assert.equal([session.games[0].name, session.games[0].scenarioGame], ["game", "./cart.ts"]);
  assert.ok(session.games.some(({ id }) => id === "shading"));
});

test("another name in the Host header is refused", async () => {
  assert.is(await statusOf("/api/session"), 200);
  for (const host of [`example.test:${port}`, "localhost.example.test"]) assert.is(await statusOf("/", host), 403);
});

test("no file of the project or the package is served by its path", async () => {
  for (const path of ["/secret.txt", "/game/secret.txt", "/../cli.js", "/%2e%2e/cli.js", "/api/games/../secret.txt"]) {
    assert.is(await statusOf(path), 404, path);
  }
});

test("saving an imported file rebuilds the game, through an error and back", async () => {
  const broken = await afterChange(() => writeFileSync(join(project, "game/word.ts"), "export const word = ;"));
  assert.match(broken.headers.get("content-type"), "text/plain");
  assert.match(await broken.text(), "word.ts:1:21");
  const mended = await afterChange(() => {
    writeFileSync(join(project, "draft"), 'export const word = "second";');
    renameSync(join(project, "draft"), join(project, "game/word.ts"));
  });
  assert.match(unpackBundle(new Uint8Array(await mended.arrayBuffer())).code, "second");
});

test("a test is stored beside the cart, and never over another", async () => {
  const paths = ["walk é.scenario.json", "walk é.snapshots/0040.png", "walk é.sd/game/SAVE.SAV"];
  assert.is(await (await postTest(paths)).text(), join("game", "walk é.scenario.json"));
  for (const path of paths) assert.equal([...readFileSync(join(project, "game", path))], [1, 2, 3]);
  assert.is((await postTest(paths)).status, 409);
});

test("a write needs the page's own origin and the token", async () => {
  const before = listProject();
  const token = { "x-gbmeta-token": session.token };
  for (const headers of [{ origin }, token, { ...token, origin: "http://example.test" }]) {
    assert.is((await postTest(["run.scenario.json"], headers)).status, 403);
  }
  assert.equal(listProject(), before);
});

test("nothing but one scenario, its baselines and its card is written", async () => {
  const before = listProject();
  for (const stray of ["cart.ts", "../x.scenario.json", "x.snapshots/../cart.ts", "x.snapshots/a.js", "x.sd/../../a"]) {
    assert.is((await postTest(["x.scenario.json", stray])).status, 400, stray);
  }
  assert.is((await postTest(["../x.scenario.json"])).status, 400);
  assert.equal(listProject(), before);
});

test("a port in use is wrong usage", async () => {
  const { status, stderr } = await gbmeta(["play", "--port", port, "--no-open"]);
  assert.match(stderr, `Port ${port} is in use`);
  assert.is(status, 2);
});

test("Ctrl-C ends it cleanly", async () => {
  assert.is(await server.stop(), 0);
});

test.run();
