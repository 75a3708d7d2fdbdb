import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { until } from "../../../helpers/browser.ts";
import { startHelper } from "./engine.ts";

export const SPEAKER_PROGRAMS = ["pulseaudio", "parec"];
const RATE = 8000;
/** A quarter of a second. */
const SAMPLES_KEPT = RATE / 4;
const MIN_PERIODS = 10;

/** A sound server of the test's own, with a microphone at its output. `env` points a browser at it. */
export async function startSpeakers() {
  // A socket's path must be short and plain.
  const home = mkdtempSync(join(tmpdir(), "gbmeta-sound-"));
  const socket = join(home, "socket");
  const env = { PULSE_SERVER: `unix:${socket}` };
  const own = { ...env, HOME: home, XDG_RUNTIME_DIR: home, XDG_CONFIG_HOME: home };
  const modules = ["module-null-sink sink_name=out", `module-native-protocol-unix socket=${socket} auth-anonymous=1`];
  const server = startHelper(
    "pulseaudio",
    ["-n", "--exit-idle-time=-1", ...modules.map((name) => `--load=${name}`)],
    own,
  );
  await until(async () => existsSync(socket), true);
  const format = ["--format=s16le", "--channels=1", `--rate=${RATE}`, "--latency-msec=50"];
  const microphone = startHelper("parec", ["--device=out.monitor", ...format], own);
  let heard = Buffer.alloc(0);
  microphone.stdout.on("data", (chunk) => {
    heard = Buffer.concat([heard, chunk]).subarray(-2 * SAMPLES_KEPT);
  });
  return {
    env,
    /** The pitch of what has just played, or 0. It goes by the median period, since a busy machine leaves gaps. */
    async pitch() {
      const samples = Array.from({ length: heard.length >> 1 }, (_, index) => heard.readInt16LE(index * 2));
      const middle = (Math.max(...samples) + Math.min(...samples)) / 2;
      const rises = samples.flatMap((sample, at) => (sample > middle && samples[at - 1] <= middle ? at : []));
      const periods = rises.slice(1).map((at, index) => at - rises[index]);
      return periods.length < MIN_PERIODS ? 0 : RATE / periods.sort((one, other) => one - other)[periods.length >> 1];
    },
    async stop() {
      await microphone.stop();
      await server.stop();
      rmSync(home, { recursive: true, force: true });
    },
  };
}
