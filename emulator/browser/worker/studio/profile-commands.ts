import { DebugMachine } from "../../../firmware/debug/debug-machine.ts";
import { Profiler } from "../../../firmware/debug/profile/profiler.ts";
import type { StudioCommands } from "../protocol.ts";
import type { StudioSession } from "./session.ts";

/** Where the frames' time goes. */
export function profileCommands(session: StudioSession): Pick<StudioCommands, "loads" | "profileFrame"> {
  return {
    loads: (columns) => session.run?.peakLoads(columns) ?? [],
    profileFrame: () =>
      session.detour((run) => {
        const { machine } = run;
        const { frame } = machine;
        if (frame === 0 || !(machine instanceof DebugMachine)) return undefined;
        const profiler = new Profiler();
        run.seek(frame - 1);
        profiler.attach(machine);
        try {
          run.seek(frame);
          profiler.endFrame(frame);
        } finally {
          profiler.detach();
        }
        return profiler.profile.slowestFrames[0];
      }),
  };
}
