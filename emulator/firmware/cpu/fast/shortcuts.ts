/** The ways of going faster. None changes a result, and each can be turned off alone, to time it or to bisect a fault. */
export const SHORTCUTS = [
  /** Skips the turns of a loop that changes nothing. */
  "waits",
  /** The interpreter that is written in WebAssembly. Those below need it. */
  "fast-interpreter",
  /** Translates hot code in flash. */
  "regions",
  /** Compiles a repeating timer's handler together with its alarm, entry and return. */
  "timer-handler",
  /** Uses some registers without calling their device. */
  "plain-registers",
  /** Runs the busy parts of the devices, alarms and interrupts as the build has compiled them. */
  "compiled-model",
] as const;

export type Shortcut = (typeof SHORTCUTS)[number];
