import type { CardFiles } from "../../board/card.ts";
import { SECTOR_BYTES, viewOf } from "../card/fat-layout.ts";
import type { Usb } from "../samd21/usb.ts";
import { fillSmallVolume } from "./small-volume.ts";

/** Programs, pictures, sounds and saves belong on the card. */
const CARD_ONLY = /\.(bin|bmp|gmv|wav|sav)$/i;

const COMMAND_SIGNATURE = 0x4342_5355;
const COMMAND_BYTES = 31;
const STATUS_BYTES = 13;
const READ_10 = 0x28;
const WRITE_10 = 0x2a;
const BOOT_JUMPS = [0xeb, 0xe9];
const FIRST_PARTITION_START = 454;

/**
 * Copies the files that came with a game to a drive that the game offers over USB, as its owner would from a computer.
 * That is the only way in for an interpreter's scripts. It speaks bulk-only transport, to FAT12 drives.
 */
export class UsbFileCopy {
  readonly state = {
    inEndpoint: 0,
    outEndpoint: 0,
    stage: "idle" as "idle" | "reading" | "writing",
    /** The sector being read. */
    sector: 0,
    /** The command, then its data: each is a transfer of its own. */
    outgoing: [] as Uint8Array[],
    incoming: [] as number[],
  };

  constructor(
    private readonly files: () => CardFiles,
    private readonly warn: (message: string) => void,
  ) {}

  /** Takes one of the drive's two endpoints. The copy starts with the first `poll` after both. */
  useEndpoint(endpoint: number, isIn: boolean): void {
    this.state[isIn ? "inEndpoint" : "outEndpoint"] = endpoint;
    if (this.filesToCopy().size > 0) this.read(0);
  }

  stop(): void {
    this.state.stage = "idle";
  }

  poll(device: Usb): void {
    const { state } = this;
    if (state.stage === "idle") return;
    if (state.outgoing.length > 0) {
      const rest = state.outgoing[0].subarray(device.send(state.outEndpoint, state.outgoing[0]));
      state.outgoing = rest.length > 0 ? [rest, ...state.outgoing.slice(1)] : state.outgoing.slice(1);
    }
    state.incoming.push(...(device.receive(state.inEndpoint) ?? []));
    if (state.incoming.length < STATUS_BYTES + (state.stage === "reading" ? SECTOR_BYTES : 0)) return;
    if (state.stage === "reading") this.takeSector(Uint8Array.from(state.incoming));
    else this.stop();
    this.poll(device);
  }

  private filesToCopy(): CardFiles {
    return new Map([...this.files()].filter(([path]) => !CARD_ONLY.test(path)));
  }

  private takeSector(sector: Uint8Array): void {
    const partitionStart = viewOf(sector).getUint32(FIRST_PARTITION_START, true);
    if (this.state.sector === 0 && !BOOT_JUMPS.includes(sector[0]) && partitionStart > 0) {
      this.read(partitionStart);
      return;
    }
    const contents = fillSmallVolume(sector, this.filesToCopy());
    if (contents) this.write(this.state.sector + contents.firstSector, contents.bytes);
    else {
      this.stop();
      this.warn("The game offers a USB drive, but the files that came with it do not fit there. Remove some.");
    }
  }

  private read(sector: number): void {
    const outgoing = [commandBlock(READ_10, sector, SECTOR_BYTES)];
    Object.assign(this.state, { stage: "reading", sector, outgoing, incoming: [] });
  }

  private write(sector: number, bytes: Uint8Array): void {
    const outgoing = [commandBlock(WRITE_10, sector, bytes.length), bytes];
    Object.assign(this.state, { stage: "writing", outgoing, incoming: [] });
  }
}

/** A SCSI command in its wrapper (USB mass storage, bulk-only transport, 5.1). */
function commandBlock(operation: number, sector: number, bytes: number): Uint8Array {
  const block = new Uint8Array(COMMAND_BYTES);
  const view = viewOf(block);
  view.setUint32(0, COMMAND_SIGNATURE, true); // dCBWSignature
  view.setUint32(8, bytes, true); // dCBWDataTransferLength
  view.setUint8(12, operation === READ_10 ? 0x80 : 0); // bmCBWFlags
  view.setUint8(14, 10); // bCBWCBLength
  view.setUint8(15, operation);
  view.setUint32(17, sector);
  view.setUint16(22, bytes / SECTOR_BYTES);
  return block;
}
