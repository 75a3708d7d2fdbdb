import { execFile } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { promisify } from "node:util";
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { GdbServer } from "../../../../emulator/firmware/debug/gdb/gdb-server.ts";
import { PacketLink } from "../../../../emulator/firmware/debug/gdb/packets.ts";
import { TimeMachine } from "../../../../emulator/firmware/debug/gdb/time-machine.ts";
import { distPath } from "../../../../emulator/node/installation/package-paths.ts";
import { bugsProject, elfPath, lineOf } from "../../../helpers/bugs.ts";
import { openPath } from "../../../helpers/carts.ts";
import { gbmeta } from "../../../helpers/cli.ts";
import { testWith } from "../../../helpers/programs.ts";
import { startGbmeta } from "../../../helpers/scenarios.ts";
import { scratch } from "../../../helpers/scratch.ts";

const gdbTest = testWith("gdb-multiarch");
const scenario = (input: string, frames: number) =>
  JSON.stringify({ game: "build/bugs.elf", input, snapshots: [frames] });
const piped = (game: string) => `| "${process.execPath}" "${distPath("cli.js")}" debug ${game}`;
const packet = (text: string) =>
  `$${text}#${([...text].reduce((sum, c) => sum + c.charCodeAt(0), 0) & 0xff).toString(16).padStart(2, "0")}`;

async function gdb(cwd: string, remote: string, commands: string[]) {
  const args = [`target remote ${remote}`, ...commands].flatMap((command) => ["-ex", command]);
  const { stdout, stderr } = await promisify(execFile)("gdb-multiarch", ["-nx", "-batch", "build/bugs.elf", ...args], {
    cwd,
  });
  return stdout + stderr;
}

const printed = (output: string) => [...output.matchAll(/^\$\d+ = (.*)/gm)].map(([, value]) => value);

test("a greeting that GDB repeats during a slow start is answered once", () => {
  const received = [];
  const link = new PacketLink(() => {}, { onPacket: (text) => received.push(text), onInterrupt: () => {} });
  link.receive(["qSupported:swbreak+", "qSupported:swbreak+", "s", "s"].map(packet).join(""));
  assert.equal(received, ["qSupported:swbreak+", "s", "s"]);
});

gdbTest("GDB goes forwards and backwards, and the game then ends as one that was never stopped", async () => {
  const cwd = scratch({
    ...bugsProject("bugs-O0.elf"),
    "walk.scenario.json": scenario("3:up+down 6-8:left+right", 12),
  });
  const output = await gdb(cwd, piped("walk.scenario.json"), [
    "info symbol $pc",
    `break bugs.cpp:${lineOf("// every frame")}`,
    "ignore 1 6",
    "continue",
    "print frames",
    "next",
    "print hero.x",
    "reverse-next",
    "print hero.x",
    // GDB has gone back only to the second half of the line, so this frame's breakpoint comes first.
    "reverse-continue",
    "reverse-continue",
    "print frames",
    "delete",
    "watch presses",
    "reverse-continue",
    "print frames",
    "print presses",
    "delete",
    "stepi 50",
    "reverse-stepi 20",
    "watch hero.x",
    "continue",
    "continue",
    "backtrace",
    "delete",
    "continue",
    "monitor frame",
    "dump binary memory debugged.ram 0x20000000 0x20008000",
  ]);
  assert.match(output, /^reset_handler in section/m);
  assert.equal(printed(output), ["7", "10", "8", "6", "6", "1"], output);
  assert.match(output, /Old value = 8\nNew value = 10\n/);
  assert.match(output, /#0 .*loop \(\) at .*\n#1 .* in main/);
  const run = await gbmeta(["run", "walk.scenario.json", "--json", "--dump-ram", "plain.ram"], { cwd });
  const { crc32, instructions } = JSON.parse(run.stdout);
  assert.match(output, new RegExp(`12 frames finished, \\d+ cycles, ${instructions} instructions, crc32 ${crc32}`));
  assert.ok(readFileSync(join(cwd, "plain.ram")).equals(readFileSync(join(cwd, "debugged.ram"))));
});

gdbTest("a crash stops GDB at its line, from where it can go back and put things right", async () => {
  const cwd = scratch({ ...bugsProject("bugs-O0.elf"), "crash.scenario.json": scenario("3:down", 6) });
  const output = await gdb(cwd, piped("crash.scenario.json"), [
    "continue",
    "break read_header",
    "reverse-continue",
    "set var bytes = bytes + 3",
    "finish",
    "print/d sink == *(unsigned *) ((char *) &hero + 4)",
    "delete",
    "reverse-continue",
  ]);
  assert.match(output, /SIGSEGV.*\n.*word_at .* at bugs\.cpp:/);
  assert.match(output, /crashed in frame 3/);
  assert.equal(printed(output), ["1"], output);
  assert.match(output, "No more reverse-execution history");
});

gdbTest("with a port, GDB and the page share it, and the page's keys reach the game", async () => {
  const cwd = scratch(bugsProject());
  const server = startGbmeta(["debug", "build/bugs.elf", "--port", "0"], cwd);
  const [url, address] = /http:\/\/(\S+)\//.exec(await server.until(/http:\S+\n/));
  assert.match(await (await fetch(url)).text(), "<canvas");
  const press = (origin: string) => fetch(`${url}buttons/64`, { method: "POST", headers: { origin } });
  assert.is((await press("http://elsewhere.test")).status, 403);
  assert.is((await press(`http://${address}`)).status, 204);
  assert.match(await gdb(cwd, address, ["break allocate", "continue"]), /Breakpoint 1, .*allocate.*40000/);

  // A second connection starts again, and can interrupt a run.
  const socket = connect(Number(address.split(":")[1]), "127.0.0.1").setEncoding("latin1");
  socket.write(`+${packet("c")}`);
  const screen = await fetch(`${url}screen/`);
  assert.is((await screen.arrayBuffer()).byteLength, 160 * 128 * 2);
  socket.write("\x03");
  for (let heard = ""; !heard.includes(packet("T02")); ) heard += (await once(socket, "data"))[0];
  socket.destroy();
  server.child.kill();
});

test("a cart is refused, with what to use instead", async () => {
  const { status, stderr } = await gbmeta(["debug", "hello"]);
  assert.equal([status, /is a cart.*--inspect-brk/.test(stderr)], [2, true]);
});

test("any packet gets a well-formed reply, and stray bytes are passed over", async () => {
  const time = new TimeMachine((await openPath(elfPath())).start(), () => 0);
  let output = "";
  const host = {
    write: (text) => (output += text),
    pause: async () => "stop",
    monitor: () => "",
    onStop() {},
    onEnd() {},
  };
  const server = new GdbServer(time, host);
  const field = fc.oneof(
    fc.stringMatching(/^[\da-f]{0,10}$/),
    fc.constantFrom("20000000", "4000", "ffffffff", "41004800", "-1", "x"),
  );
  const command = fc.constantFrom(
    "m",
    "M",
    "p",
    "P",
    "G",
    "g",
    "Z0,",
    "Z2,",
    "z2,",
    "qRcmd,",
    "qXfer:features:read:target.xml:",
    "s",
    "bs",
    "?",
  );
  const property = fc.property(
    fc.stringMatching(/^[^$]{0,5}$/),
    command,
    field,
    fc.constantFrom(",", "="),
    field,
    field,
    (noise, ...parts) => {
      server.link.receive(noise);
      output = "";
      server.link.receive(packet(parts.slice(0, 4).join("") + (parts[0] === "M" ? `:${parts[4]}` : "")));
      assert.match(output, /^\+(\$[^$#]*#[\da-f]{2})+$/);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test.run();
