import type { Window } from "../../../bus/bus.ts";
import type { AccessSize } from "../../../bus/memory.ts";
import { Read, type Register, registerAt, Write } from "../../../bus/registers.ts";

export interface DeviceAccess {
  readonly window: Window;
  readonly offset: number;
  readonly size: AccessSize;
  readonly isWrite: boolean;
  readonly value: number;
}

/** What one run of a handler did to devices, in order. Accesses that are like memory's are left out. */
export type DeviceScript = readonly DeviceAccess[];

/** Whether a compiled handler can make this access from what the register holds, with nothing learnt. */
export function isLikeMemory(register: Register | undefined, isWrite: boolean): register is Required<Register> {
  if (register === undefined) return false;
  const [, , , , write, storage] = register;
  return storage !== undefined && !(isWrite && write === Write.Acts);
}

/** Whether it keeps to one device, its timer, which would not notice this script being repeated. */
export function isRepeatable(script: DeviceScript): boolean {
  const writes = script.filter(({ isWrite }) => isWrite);
  return (
    script.every((access) => access.window === script[0].window && isRepeatableAccess(access)) &&
    new Set(writes.map(({ offset }) => offset)).size === writes.length
  );
}

function isRepeatableAccess({ window: { device }, offset }: DeviceAccess): boolean {
  const [, , , read, write] = registerAt(device.table, offset) ?? [];
  return read === Read.Steady && write !== Write.Acts && device.isPeriodic?.() === true;
}
