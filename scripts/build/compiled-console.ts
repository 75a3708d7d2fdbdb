import { join } from "node:path";
import { build, type Plugin } from "esbuild";
import { RAM_OFFSET } from "../../emulator/firmware/bus/memory.ts";
import type { SdCard } from "../../emulator/firmware/card/sd-card.ts";
import type { MetaConsole } from "../../emulator/firmware/console/meta-console.ts";
import {
  MODEL_ARRAYS_BYTES,
  MODEL_ARRAYS_OFFSET,
  MODEL_FIELDS_OFFSET,
} from "../../emulator/firmware/cpu/fast/layout.ts";
import type { Host } from "../../emulator/firmware/cpu/fast/runtime/runtime.ts";
import { writeAtomically } from "../../emulator/node/files/atomic-file.ts";
import { distPath, PACKAGE_ROOT } from "../../emulator/node/installation/package-paths.ts";
import { compileModel } from "../model-compiler/compile-model.ts";
import { ModelSource } from "../model-compiler/model-source.ts";

/** What generated code asks for hundreds of times a frame. */
const ENTRIES = [
  "serve",
  "finishSystem",
  "load",
  "store",
  "tryLoad",
  "tryStore",
  "writeOutput",
] satisfies (keyof Host)[];

/** Those that the entries usually come to. Any other is as right, and costs a call to JavaScript. */
// biome-ignore format: a row for each folder
const CLASS_NAMES = [
  "Clock", "Bus", "Window", "Memory", "EventQueue", "Alarm",
  "Processor", "BusPort", "Countdown", "Exceptions", "Nvic", "Line", "SystemControl", "SysTick",
  "Accelerator", "DevicePath", "TimerHandler", "HandlerLearner", "RunRecorder", "AccessLog", "WaitLoops", "KnownTurns", "Turn",
  "Counter", "Dac", "Gclk", "Dmac", "DmaChannel", "Port", "PortGroup", "RegisterFile", "Sercom", "Shifter", "Timer",
  "MetaBoard", "Neopixels", "SpiBus", "St7735", "SdCard", "Lights",
];

/** PORT, DMAC, SERCOM4, TC5, DAC and the NVIC. */
const BUSIEST_DEVICES = [0x4100_4400, 0x4100_4800, 0x4200_1800, 0x4200_3400, 0x4200_4800, 0xe000_e000];

/** The compiler looks in all of a compiled game's machine for what may be assigned. */
const ROOT_SOURCE = `
  import { DebugMachine } from "./debug/debug-machine.ts";
  import { SdCard } from "./card/sd-card.ts";
  import { MetaConsole } from "./console/meta-console.ts";
  void [DebugMachine, SdCard, MetaConsole].length;`;

const leaveUncompiled: Plugin = {
  name: "leave-uncompiled",
  setup(plugin): void {
    plugin.onResolve({ filter: /^#compiled-console$/ }, ({ path }) => ({ path, namespace: "uncompiled" }));
    plugin.onLoad({ filter: /./, namespace: "uncompiled" }, () => ({
      contents: "export const COMPILED_CONSOLE = undefined;",
    }));
  },
};

/** Writes the module "#compiled-console", which all other bundles take in. */
export async function buildCompiledConsole(): Promise<void> {
  const { outputFiles } = await build({
    stdin: { contents: ROOT_SOURCE, resolveDir: join(PACKAGE_ROOT, "emulator/firmware") },
    tsconfig: join(PACKAGE_ROOT, "tsconfig.json"),
    bundle: true,
    format: "esm",
    plugins: [leaveUncompiled],
    write: false,
  });
  const source = new ModelSource(outputFiles[0].text);
  const card = new (source.read("SdCard") as typeof SdCard)();
  const root = new (source.read("MetaConsole") as typeof MetaConsole)(card, {});
  const { host }: { host: Host } = Reflect.get(root.processor, "interpreter");
  const classes = new Set([Object, ...CLASS_NAMES.map(source.read)]);
  const spareSercoms = root.board.chip.sercoms.filter((sercom) => sercom !== Reflect.get(root.board, "spi"));
  const unwired = new Set(spareSercoms.flatMap((sercom) => [sercom, Reflect.get(sercom, "shifter")]));
  const { code, slotCount, link } = await compileModel({
    source,
    root,
    entries: Object.fromEntries(ENTRIES.map((name) => [name, host[name]])),
    isBusy: (owner) => classes.has(owner.constructor) && !unwired.has(owner),
    favourites: new Set(BUSIEST_DEVICES.map((base) => root.processor.bus.find(base))),
    generatedFunctions: ["runFunction", "takeHandler", "compiled"],
    buffer: root.processor.memory.bytes.buffer as ArrayBuffer,
    fieldSpace: { start: MODEL_FIELDS_OFFSET, end: RAM_OFFSET },
    arraySpace: { start: MODEL_ARRAYS_OFFSET, end: MODEL_ARRAYS_OFFSET + MODEL_ARRAYS_BYTES },
  });
  const fields = `link: ${link},\nslotCount: ${slotCount},\ncode: "${Buffer.from(code).toString("base64")}",`;
  writeAtomically(distPath("compiled-console.js"), `export const COMPILED_CONSOLE = {\n${fields}\n};\n`);
}
