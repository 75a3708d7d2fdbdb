import { readFileSync } from "node:fs";
import { join } from "node:path";
import manifest from "../../../package.json" with { type: "json" };
import { formatScenario, isScenarioPath } from "../../snapshot/scenario.ts";
import { PACKAGE_ROOT } from "../installation/package-paths.ts";
import { packageFiles, packOwnTarball } from "./own-tarball.ts";

const STARTER_CART = "carts/hello";
const TARBALL = `vendor/gbmeta-${manifest.version}.tgz`;
const SCHEMA = "./node_modules/gbmeta/docs/scenario.schema.json";

const TSCONFIG = {
  compilerOptions: {
    target: "ES2022",
    module: "ESNext",
    moduleResolution: "Bundler",
    types: [],
    strict: true,
    allowImportingTsExtensions: true,
    skipLibCheck: true,
    noEmit: true,
  },
  // Not .tsx, which in a game is a Tiled tile set.
  include: ["**/*.ts"],
};

const WORKFLOW = `name: Test

on: [push, pull_request]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      # Unlike npm ci, this also works before package-lock.json is committed.
      - run: npm install
      - run: npm run typecheck
      - run: npm test
      - if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: gbmeta-report
          path: gbmeta-report
          if-no-files-found: ignore
`;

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
export function projectFiles(folderName: string): Map<string, Uint8Array | string> {
  const name = packageName(folderName);
  return new Map([
    ...packageFiles(STARTER_CART).map((path) => copyOfStarter(path, name)),
    ["package.json", json(packageManifest(name))],
    ["tsconfig.json", json(TSCONFIG)],
    ["README.md", readme(name)],
    [".gitignore", "node_modules/\ndist/\ngbmeta-report/\n"],
    [".github/workflows/test.yml", WORKFLOW],
    [TARBALL, packOwnTarball()],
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

function packageManifest(name: string): object {
  return {
    name,
    private: true,
    type: "module",
    scripts: {
      start: "gbmeta play cart.ts",
      test: "gbmeta test",
      update: "gbmeta test --update",
      typecheck: "tsc",
      build: "gbmeta build cart.ts -o dist/index.html",
    },
    devDependencies: { gbmeta: `file:${TARBALL}`, typescript: manifest.devDependencies.typescript },
  };
}

/** As much of a folder's name as npm allows in a package's. */
function packageName(folderName: string): string {
  const unaccented = folderName.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  const name = unaccented.match(/[a-z\d]+/g)?.join("-");
  return name && name !== manifest.name ? name : "game";
}

function json(value: object): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
