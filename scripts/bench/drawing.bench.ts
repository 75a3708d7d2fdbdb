// Each drawing call beside a plain per-pixel version, and beside the native library's timings.
import { build } from "esbuild";
import { Bench } from "tinybench";
import { PACKAGE_ROOT } from "../../emulator/node/installation/package-paths.ts";
import type * as Primitives from "./drawing/primitives.ts";
import { printFigure, printHeading, printMean } from "./report.ts";

/** Nanoseconds a call, from tests/data/conformance/README.md. */
const NATIVE_NS: Record<string, Partial<Record<Primitives.Mode, number>>> = {
  fill: { rgb565: 1523, index: 99 },
  "fillRect 32x32": { rgb565: 2422, index: 3037 },
  "drawImage 16x16 RGB565, keyed": { rgb565: 222 },
  "drawImage 16x16 indexed, keyed": { rgb565: 401, index: 150 },
  "drawImage 16x16 indexed, opaque": { rgb565: 206, index: 87 },
  "drawLine 80 px": { rgb565: 193, index: 243 },
  "print 20 characters": { rgb565: 928, index: 781 },
};
const NATIVE_MEMCPY_NS = 384;
const MEMCPY_BYTES = 40_960;

const CALLS_PER_SAMPLE = 200;

export async function bench(): Promise<void> {
  // Two copies, so that what the engine learns from the plain version does not slow the real one.
  const [real, plain] = [await loadPrimitives("real"), await loadPrimitives("plain")];
  const [from, to] = [new Uint8Array(MEMCPY_BYTES).fill(1), new Uint8Array(MEMCPY_BYTES)];
  // The best of several, since a slow memcpy would flatter every ratio.
  const memcpyNs = Math.min(...Array.from({ length: 5 }, () => nanosecondsPerCall(() => to.set(from))));
  const cases = real.prepareCases(false);
  // As in a game, every call has been made before any is timed.
  for (const { draw } of cases) for (let i = 0; i < CALLS_PER_SAMPLE; i++) draw();

  printHeading("Drawing, beside a plain per-pixel version");
  const times = plain.prepareCases(true).map(({ name, mode, clipped, draw }, i) => {
    const value = nanosecondsPerCall(cases[i].draw);
    const label = `${name}, ${mode}${clipped ? ", clipped" : ""}`;
    printFigure({ name: label, value, unit: "ns", baseline: nanosecondsPerCall(draw), baselineName: "per pixel" });
    return { label, value, native: clipped ? undefined : NATIVE_NS[name]?.[mode] };
  });

  printHeading(
    `Drawing, beside the native library (memcpy takes ${memcpyNs.toFixed(0)} ns here, ${NATIVE_MEMCPY_NS} there)`,
  );
  const ratios = times.flatMap(({ label, value, native }) => {
    if (!native) return [];
    const baseline = (native * memcpyNs) / NATIVE_MEMCPY_NS;
    return printFigure({ name: label, value, unit: "ns", baseline, baselineName: "g++ -O2, scaled", target: 1 });
  });
  printMean("geometric mean", ratios, 2);
}

/** Bundled as the product is, since tsx's wrappers would be timed too. */
async function loadPrimitives(copy: string): Promise<typeof Primitives> {
  const { outputFiles } = await build({
    absWorkingDir: PACKAGE_ROOT,
    entryPoints: ["scripts/bench/drawing/primitives.ts"],
    banner: { js: `// ${copy}` },
    bundle: true,
    format: "esm",
    target: "node20",
    write: false,
  });
  return import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
}

/** The median over batches of calls, as the native figures are. */
function nanosecondsPerCall(call: () => void): number {
  const timer = new Bench({ time: 40, iterations: 11, warmupTime: 40, warmupIterations: 3, throws: true });
  timer.add(
    "batch",
    () => {
      for (let i = 0; i < CALLS_PER_SAMPLE; i++) call();
    },
    { async: false },
  );
  const [{ result }] = timer.runSync();
  if (result.state !== "completed") throw new Error(`A timing ended as "${result.state}".`);
  return (result.latency.p50 * 1e6) / CALLS_PER_SAMPLE;
}
