// `npm run bench [-- NAME... --games DIR --peer F.wasm]`: each figure beside its baseline, as a ratio.
import { readdirSync } from "node:fs";
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import type { BenchOptions } from "./bench/report.ts";

const { values, positionals } = parseArgs({
  options: { games: { type: "string" }, peer: { type: "string" } },
  allowPositionals: true,
});
const options: BenchOptions = values;
const folder = new URL("bench/", import.meta.url);
const names = readdirSync(folder).flatMap((file) => /^(.+)\.bench\.ts$/.exec(file)?.[1] ?? []);
const unknown = positionals.filter((name) => !names.includes(name));
if (unknown.length > 0) {
  console.error(`There is no benchmark "${unknown[0]}". Choose from: ${names.join(", ")}.`);
  process.exit(2);
}

console.log(`Node ${process.version}, ${process.arch}, ${cpus().length} cores`);
for (const name of positionals.length > 0 ? positionals : names) {
  const { bench } = await import(new URL(`${name}.bench.ts`, folder).href);
  await bench(options);
}
