import type { Window } from "../../../bus/bus.ts";
import type { AccessSize } from "../../../bus/memory.ts";
import { Read, registerAt, Write } from "../../../bus/registers.ts";

export interface DeviceAccess {
  readonly window: Window;
  readonly offset: number;
  readonly size: AccessSize;
  readonly isWrite: boolean;
  readonly value: number;
}

/** What one run of a handler did to devices, in order. */
export type DeviceScript = readonly DeviceAccess[];

export function isOutput({ window, offset }: DeviceAccess): boolean {
  return registerAt(window.device.table, offset)?.[4] === Write.Output;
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
    script.every(isRepeatableAccess) &&
    new Set(writes.map(({ window, offset }) => window.base + offset)).size === writes.length &&
    (outputs.length === 0 || (outputs.length === 1 && outputs[0].isWrite))
  );
}

function isRepeatableAccess({ window: { device }, offset }: DeviceAccess): boolean {
  const [, , , read, write] = registerAt(device.table, offset) ?? [];
  return read === Read.Steady && write !== Write.Acts && device.isPeriodic?.() === true;
}

/** What is written to an output may differ. */
export function isSameScript(a: DeviceScript, b: DeviceScript): boolean {
  if (a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (!isSameAccess(a[i], b[i])) return false;
  return true;
}

function isSameAccess(a: DeviceAccess, b: DeviceAccess): boolean {
  const samePlace = a.window === b.window && a.offset === b.offset && a.size === b.size;
  return samePlace && a.isWrite === b.isWrite && (a.value === b.value || isOutput(a));
}
