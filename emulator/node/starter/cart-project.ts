import { readFileSync } from "node:fs";
import { join } from "node:path";
import manifest from "../../../package.json" with { type: "json" };
import { formatScenario, isScenarioPath } from "../../snapshot/scenario.ts";
import { PACKAGE_ROOT } from "../installation/package-paths.ts";
import { listOwnFiles } from "./own-tarball.ts";
import { formatJsonFile, IGNORED, type ProjectFiles, packageFiles, packageName, TARBALL } from "./package-files.ts";
import { formatWorkflow, WORKFLOWS_FOLDER } from "./workflow.ts";

const STARTER_CART = "carts/hello";
const SCHEMA = "./node_modules/gbmeta/docs/scenario.schema.json";

const TSCONFIG = {
  compilerOptions: {
    target: "ES2022",
    module: "ESNext",
    moduleResolution: "Bundler",
    // For tests that use "gbmeta/node".
    types: ["node"],
    strict: true,
    allowImportingTsExtensions: true,
    skipLibCheck: true,
    noEmit: true,
  },
  // Not .tsx, which in a game is a Tiled tile set.
  include: ["**/*.ts"],
};

const SCRIPTS = { start: "gbmeta play cart.ts", typecheck: "tsc", build: "gbmeta build cart.ts -o dist/index.html" };

const readme = (name: string): string => `# ${name}

A Gamebuino META game. It starts in \`cart.ts\`.

| Command | Job |
| --- | --- |
| \`npm install\` | Install gbmeta and TypeScript |
| \`npm start\` | Play in the browser, reloading on save |
| \`npm test\` | Run each \`*.scenario.json\` and compare its frames with the baselines |
| \`npm run update\` | Take the present frames as the baselines. Look at them, then commit them |
| \`npm run typecheck\` | Check the types |
| \`npm run build\` | Make \`dist/index.html\`, one page that plays the game |

gbmeta is installed from \`${TARBALL}\`, so commit that file too.
Its manual is in \`node_modules/gbmeta/docs\`.
`;

/** A new project, by paths from its folder: the hello cart with its test, and all that it takes to run them. */
export function cartProjectFiles(folderName: string): ProjectFiles {
  const name = packageName(folderName);
  const { typescript, "@types/node": nodeTypes } = manifest.devDependencies;
  return new Map([
    ...listOwnFiles(STARTER_CART).map((path) => copyOfStarter(path, name)),
    ...packageFiles(name, SCRIPTS, { typescript, "@types/node": nodeTypes }),
    ["tsconfig.json", formatJsonFile(TSCONFIG)],
    ["README.md", readme(name)],
    [".gitignore", `${[...IGNORED, "dist/"].join("\n")}\n`],
    [`${WORKFLOWS_FOLDER}/test.yml`, formatWorkflow({ scripts: ["npm run typecheck"] })],
  ]);
}

function copyOfStarter(path: string, name: string): [string, Uint8Array | string] {
  const bytes = readFileSync(join(PACKAGE_ROOT, path));
  const inProject = path.slice(STARTER_CART.length + 1);
  if (inProject === "cart.ts") return [inProject, withName(bytes.toString(), name)];
  return [inProject, isScenarioPath(path) ? withSchema(bytes.toString()) : bytes];
}

/** The name goes after the imports. */
function withName(cart: string, name: string): string {
  const comment = "// The cart's folder on the card. Its saves follow this name, wherever the project goes.";
  return cart.replace("\n\n", () => `\n\n${comment}\nexport const FOLDER_NAME = ${JSON.stringify(name)};\n\n`);
}

function withSchema(scenario: string): string {
  return formatScenario(JSON.parse(scenario)).replace("{", () => `{\n  "$schema": "${SCHEMA}",`);
}
