// Writes docs/scenario.schema.json from the rules that `gbmeta test` applies. A test fails if the two differ.
import { join } from "node:path";
import { writeAtomically } from "../emulator/node/files/atomic-file.ts";
import { PACKAGE_ROOT } from "../emulator/node/installation/package-paths.ts";
import { scenarioJsonSchema } from "../emulator/snapshot/scenario-schema.ts";

writeAtomically(join(PACKAGE_ROOT, "docs/scenario.schema.json"), `${JSON.stringify(scenarioJsonSchema(), null, 2)}\n`);
