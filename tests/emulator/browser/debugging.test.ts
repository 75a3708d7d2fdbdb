import { writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { test } from "uvu";
import { readFirmware } from "../../../emulator/node/loading/read-firmware.ts";
import { browserTest, openPage, until, useChromium } from "../../helpers/browser.ts";
import { at, bugsProject, elfBytes, elfPath } from "../../helpers/bugs.ts";
import { startPlay } from "../../helpers/play.ts";
import { startGbmeta } from "../../helpers/scenarios.ts";
import { scratch } from "../../helpers/scratch.ts";
import { studio, useProjects } from "./studio.ts";

useChromium();
const { playProject, servers } = useProjects();

browserTest("the player shows a slow frame's load and functions, and the stacks of a warning and a crash", async () => {
  const server = await startPlay([join("build", "bugs.elf")], scratch(bugsProject()));
  servers.push(server);
  const page = await openPage(server.url);
  const { rewindToStart, play, seek, tab } = studio(page);
  await rewindToStart();
  await play(3);
  await play(1, "KeyX", "ArrowDown");
  await play(6);
  await until(
    () =>
      page
        .locator("gbmeta-load-chart .full")
        .getAttribute("d")
        .then((path) => path.includes("M3 1")),
    true,
  );
  await tab("Profile");
  await seek(4);
  await until(
    () =>
      page
        .locator("gbmeta-profile-panel td")
        .first()
        .innerText()
        .then((text) => text.split(" ")[0]),
    "think",
  );
  await play(1, "KeyX");
  await page.getByText(at("heal", "// null write")).waitFor();
  await play(1);
  await page.keyboard.down("ArrowUp");
  await page.keyboard.press("Period");
  await page.getByText(/memcpy\(level.* wild memcpy/).waitFor();
});

browserTest("the player takes up new symbols for a program that has not changed", async () => {
  const { image } = readFirmware(elfPath());
  const { project, page, play } = await playProject("bugs.bin", image);
  await play(3);
  await play(1, "KeyX");
  await page.getByText("null pointer").waitFor();
  writeFileSync(join(project, "bugs.elf"), elfBytes());
  await page.getByText(at("heal", "// null write")).waitFor();
});

browserTest("the page of gbmeta debug shows the game as GDB runs it, and its keys reach the game", async () => {
  const server = startGbmeta(["debug", "build/bugs.elf", "--port", "0"], scratch(bugsProject()));
  const [url, port] = /http:\/\/\S+:(\d+)\//.exec(await server.until(/http:\S+\n/));
  const page = await openPage(url);
  await page.getByText("Waiting for GDB").waitFor();
  const gdb = connect(Number(port), "127.0.0.1");
  gdb.resume().write("+$c#63");
  await page.getByText("Running").waitFor();
  await until(
    () => page.locator("canvas").evaluate((canvas) => canvas.getContext("2d").getImageData(2, 2, 1, 1).data[0]),
    255,
  );
  await page.keyboard.press("ArrowUp");
  await page.getByText("Stopped in GDB").waitFor();
  gdb.destroy();
  server.child.kill();
});

test.run();
