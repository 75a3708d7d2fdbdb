import { RoutineUse } from "../../../bus/bus.ts";
import type { DeviceAccess } from "../../model/bus-port.ts";

/** What one run of a handler did to devices, in order. */
export type DeviceScript = readonly DeviceAccess[];

export function isOutput({ window, offset }: DeviceAccess): boolean {
  return window.device.routineUse?.(offset) === RoutineUse.Output;
}

/** Whether the devices would not notice this script being repeated, but for at most one write to an output. */
export function isRepeatable(script: DeviceScript): boolean {
  const writes = script.filter(({ isWrite }) => isWrite);
  const outputs = script.filter(isOutput);
  // One device must be the timer itself. Any other with an alarm could change while the handler is not looking.
  const devices = new Set(script.map(({ window }) => window));
  for (const { window } of outputs) devices.delete(window);
  return (
    devices.size <= 1 &&
    script.every(({ window, offset }) => window.device.routineUse?.(offset) !== undefined) &&
    new Set(writes.map(({ window, offset }) => window.base + offset)).size === writes.length &&
    (outputs.length === 0 || (outputs.length === 1 && outputs[0].isWrite))
  );
}

/** What is written to an output may differ. */
export function isSameScript(a: DeviceScript, b: DeviceScript): boolean {
  return a.length === b.length && a.every((access, index) => isSameAccess(access, b[index]));
}

function isSameAccess(a: DeviceAccess, b: DeviceAccess): boolean {
  const samePlace = a.window === b.window && a.offset === b.offset && a.size === b.size;
  return samePlace && a.isWrite === b.isWrite && (a.value === b.value || isOutput(a));
}
