import type { StudioCommands } from "../protocol.ts";
import type { Session } from "./session.ts";

/** Where the frames' time goes. */
export function profileCommands(session: Session): Pick<StudioCommands, "loads" | "profileFrame"> {
  return {
    loads: (columns) => session.run?.peakLoads(columns) ?? [],
    profileFrame: () => undefined,
  };
}
