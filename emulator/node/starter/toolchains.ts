// How each kind of project is compiled, on its author's machine and in CI.
import { basename, dirname, relative, sep } from "node:path";
import type { Project } from "../projects/project.ts";

const BOARD = "gamebuino:samd:gamebuino_meta_native";

/** The one action for arduino-cli still runs on Node 20, which GitHub has retired. */
const INSTALL_ARDUINO = `curl -fsSL https://downloads.arduino.cc/arduino-cli/arduino-cli_1.5.1_Linux_64bit.tar.gz |
  sudo tar -xz -C /usr/local/bin arduino-cli
arduino-cli config init --additional-urls https://lab.gamebuino.com/arduino/package_gamebuino_index.json
arduino-cli core update-index
arduino-cli core install arduino:samd@1.8.14 gamebuino:samd@1.2.2
# Add any other library that the sketch includes.
arduino-cli lib install "Gamebuino META@1.3.3"`;
const INSTALL_PLATFORMIO = "pipx install platformio==6.1.18";

/** Names that mean the same to every shell, once in double quotes. */
const PLAIN_NAME = /^[\p{L}\p{N} _./+-]+$/u;

export interface Toolchain {
  /** A script for Ubuntu. */
  install: string;
  /** A command for any shell, to run in the project's folder. */
  compile: string;
  /** What it writes, as a line of `.gitignore`. */
  ignored: string;
}

/** The compile command replaces `build`, if that is given, so that the tests find the game in the same place. */
export function toolchainOf({ tool, folder }: Project, build?: string): Toolchain {
  const place = build ? relative(folder, dirname(build)).replaceAll(sep, "/") : "";
  if (tool === "PlatformIO") {
    const environment = place.startsWith(".pio/") ? argument(basename(place)) : undefined;
    return {
      install: INSTALL_PLATFORMIO,
      compile: environment ? `pio run -e ${environment}` : "pio run",
      ignored: ".pio/",
    };
  }
  const compile = `arduino-cli compile --fqbn ${BOARD} --output-dir ${argument(place) ?? "build"}`;
  return { install: INSTALL_ARDUINO, compile, ignored: "build/" };
}

export function explainHowToBuild(project: Project): string {
  const { compile } = toolchainOf(project);
  return project.tool === "PlatformIO"
    ? `Compile it with PlatformIO's Build button, or with:\n  ${compile}`
    : "In the Arduino IDE, choose the Gamebuino META board, then Sketch > Export Compiled Binary. " +
        `Or, in the sketch's folder:\n  ${compile}`;
}

function argument(name: string): string | undefined {
  if (!PLAIN_NAME.test(name)) return undefined;
  return name.includes(" ") ? `"${name}"` : name;
}
