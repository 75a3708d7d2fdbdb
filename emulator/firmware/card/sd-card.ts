import { type CardFiles, type CardFollower, type CardOverlay, foldPath, isFolderPath } from "../../board/card.ts";
import { CardStorage, type StorageState } from "./card-storage.ts";
import { CARD_SECTORS, clusterOfSector, SECTOR_BYTES, viewOf } from "./fat-layout.ts";

/** Named as in the SD Physical Layer Specification, section 7.3.1.3. */
enum Command {
  GO_IDLE_STATE = 0,
  SEND_OP_COND = 1,
  SEND_IF_COND = 8,
  SEND_CSD = 9,
  SEND_CID = 10,
  STOP_TRANSMISSION = 12,
  SEND_STATUS = 13,
  SET_BLOCKLEN = 16,
  READ_SINGLE_BLOCK = 17,
  READ_MULTIPLE_BLOCK = 18,
  SET_WR_BLK_ERASE_COUNT = 23,
  WRITE_BLOCK = 24,
  WRITE_MULTIPLE_BLOCK = 25,
  ERASE_WR_BLK_START_ADDR = 32,
  ERASE_WR_BLK_END_ADDR = 33,
  ERASE = 38,
  SD_SEND_OP_COND = 41,
  APP_CMD = 55,
  READ_OCR = 58,
  CRC_ON_OFF = 59,
}

/** What the data line carries when the card has nothing to say. */
const SILENCE = 0xff;
const R1_IDLE = 0x01;
const R1_ILLEGAL_COMMAND = 0x04;
const R1_PARAMETER_ERROR = 0x40;
const START_BLOCK = 0xfe;
const START_ONE_OF_MANY = 0xfc;
const STOP_TRAN = 0xfd;
const DATA_ACCEPTED = 0x05;
const WRITE_ERROR = 0x0d;

const COMMAND_BYTES = 6;
const CRC_BYTES = 2;
const PACKET_BYTES = SECTOR_BYTES + CRC_BYTES;

/** Powered up, high capacity, 2.7 to 3.6 V. */
const OCR = [0xc0, 0xff, 0x80, 0x00];
const C_SIZE = CARD_SECTORS / 1024 - 1;
const CSD = [0x40, 0x0e, 0, 0x32, 0x5b, 0x59, 0, 0, C_SIZE >> 8, C_SIZE & 0xff, 0x7f, 0x80, 0x0a, 0x40, 0, 0x01];
/** The answer to ACMD13. Zeros say: an ordinary card on a bus of one bit, with no speed class and no erase unit. */
const SD_STATUS: number[] = new Array(64).fill(0);
const CID = [0, ...Array.from("GBMETA ", (letter) => letter.charCodeAt(0)), 0x10, 0, 0, 0, 1, 0x01, 0x21, 0x01];

function createState() {
  return {
    idle: true,
    /** Whether the last command was APP_CMD, which gives the next another meaning. */
    isAppCommand: false,
    /** The read or write in progress, and its next sector. */
    transfer: Command.STOP_TRANSMISSION,
    sector: 0,
    /** A command or a data packet on its way in. `expected` is its length, or 0 between two. */
    incoming: new Uint8Array(PACKET_BYTES),
    received: 0,
    expected: 0,
    /** The reply on its way out. */
    outgoing: new Uint8Array(PACKET_BYTES + 2),
    sent: 0,
    queued: 0,
  };
}

export interface SdCardCheckpoint {
  link: ReturnType<typeof createState>;
  storage: StorageState;
}

/**
 * A high-capacity SD card in SPI mode, holding a FAT volume.
 * Not modelled: CRCs, access and busy times, erasing (accepted, but the data stays), locks and write protection.
 */
export class SdCard {
  readonly state = createState();
  /** Called as a sector starts on its way to the game. */
  onSectorRead: ((sector: number, bytes: Uint8Array) => void) | undefined = undefined;
  private storage: CardStorage;

  constructor(files: CardFiles = new Map()) {
    this.storage = new CardStorage(files);
  }

  /** Makes it a new card with these files. Call it before anything follows the card. */
  format(files: CardFiles): void {
    this.storage = new CardStorage(files);
  }

  /** Grows when `readChanges` may have changed. */
  get revision(): number {
    return this.storage.revision;
  }

  exchange(sent: number): number {
    const reply = this.nextReplyByte();
    this.receive(sent);
    return reply;
  }

  /** An exchange for each of bytes `start` to `end - 1`, but one copy where they are all data. */
  exchangeBlock(sent: Uint8Array, received: Uint8Array, start: number, end: number): void {
    const { state } = this;
    const count = end - start;
    if (state.expected === 0 && count <= state.queued - state.sent && isSilent(sent, start, end)) {
      received.set(state.outgoing.subarray(state.sent, state.sent + count), start);
      state.sent += count;
    } else if (state.sent === state.queued && count < state.expected - state.received) {
      state.incoming.set(sent.subarray(start, end), state.received);
      state.received += count;
      received.fill(SILENCE, start, end);
    } else {
      for (let index = start; index < end; index++) received[index] = this.exchange(sent[index]);
    }
  }

  /** Drops a half-received command or packet. A transfer of many blocks goes on, since drivers pause between them. */
  deselect(): void {
    this.state.expected = 0;
    this.state.received = 0;
  }

  follow(): CardFollower {
    return this.storage.follow();
  }

  /** `turnIsOver` is false for a frame that ran out of time instead, perhaps in the middle of a write. */
  endFrame(elapsedMs: number, turnIsOver: boolean): void {
    this.storage.endFrame(elapsedMs, turnIsOver);
  }

  readChanges(): CardOverlay {
    return this.storage.readChanges();
  }

  /** Reads a path as a game would write it: from the root, in any letter case. */
  readFile(path: string): Uint8Array | undefined {
    const names = path.split("/").map((name) => name.replace(/^ +|[. ]+$/g, ""));
    const reader = this.storage.list();
    const file = reader.entries.get(foldPath(names.filter(Boolean).join("/")));
    return file && reader.read(file);
  }

  /** The path of the file whose first cluster holds this sector. */
  fileStartingAt(sector: number): string | undefined {
    return [...this.storage.list().entries.values()].find(({ clusters }) => clusters[0] === clusterOfSector(sector))
      ?.path;
  }

  /** Those in the root come first. */
  listFolders(): string[] {
    const paths = [...this.storage.list().entries.values()].map(({ path }) => path);
    return paths.filter(isFolderPath).map((path) => path.slice(0, -1));
  }

  save(): SdCardCheckpoint {
    const { state } = this;
    const link = { ...state, incoming: state.incoming.slice(), outgoing: state.outgoing.slice() };
    return { link, storage: this.storage.save() };
  }

  restore({ link, storage }: SdCardCheckpoint): void {
    const { incoming, outgoing, ...numbers } = link;
    Object.assign(this.state, numbers);
    this.state.incoming.set(incoming);
    this.state.outgoing.set(outgoing);
    this.storage.restore(storage);
  }

  private nextReplyByte(): number {
    const { state } = this;
    if (state.sent === state.queued) {
      const reading = state.transfer === Command.READ_SINGLE_BLOCK || state.transfer === Command.READ_MULTIPLE_BLOCK;
      if (!reading) return SILENCE;
      this.replyWithSector();
    }
    return state.outgoing[state.sent++];
  }

  private replyWithSector(): void {
    const { state } = this;
    this.reply(SILENCE, START_BLOCK);
    const bytes = this.storage.readSector(state.sector);
    this.onSectorRead?.(state.sector, bytes);
    state.outgoing.set(bytes, state.queued);
    state.queued += PACKET_BYTES;
    this.finishBlock();
  }

  private receive(byte: number): void {
    const { state } = this;
    if (state.expected === 0) {
      if (byte >> 6 !== 0b01) {
        this.receiveToken(byte);
        return;
      }
      state.expected = COMMAND_BYTES;
    }
    state.incoming[state.received++] = byte;
    if (state.received >= state.expected) this.takeIncoming();
  }

  private takeIncoming(): void {
    const { state } = this;
    if (state.expected === COMMAND_BYTES) {
      state.transfer = Command.STOP_TRANSMISSION;
      // Drivers skip one byte before they look for the reply.
      this.reply(SILENCE, ...this.execute(state.incoming[0] & 0x3f, viewOf(state.incoming).getUint32(1)));
    } else {
      const stored = this.storage.writeSector(state.sector, state.incoming.subarray(0, SECTOR_BYTES));
      this.reply(stored ? DATA_ACCEPTED : WRITE_ERROR);
      this.finishBlock();
    }
    this.deselect();
  }

  private receiveToken(token: number): void {
    const { state } = this;
    if (state.transfer === Command.WRITE_BLOCK) {
      if (token === START_BLOCK) state.expected = PACKET_BYTES;
    } else if (state.transfer === Command.WRITE_MULTIPLE_BLOCK) {
      if (token === START_ONE_OF_MANY) state.expected = PACKET_BYTES;
      else if (token === STOP_TRAN) state.transfer = Command.STOP_TRANSMISSION;
    }
  }

  /** Returns the response. */
  private execute(command: Command, argument: number): number[] {
    const { state } = this;
    const { isAppCommand } = state;
    state.isAppCommand = command === Command.APP_CMD;
    if (command === Command.GO_IDLE_STATE) state.idle = true;
    if (command === Command.SEND_OP_COND || command === Command.SD_SEND_OP_COND) state.idle = false;
    const r1 = state.idle ? R1_IDLE : 0;
    switch (command) {
      case Command.SEND_IF_COND:
        return [r1, 0, 0, (argument >> 8) & 0x0f, argument & 0xff];
      case Command.READ_OCR:
        return [r1, ...OCR];
      case Command.SEND_STATUS:
        return isAppCommand ? [r1, 0, SILENCE, START_BLOCK, ...SD_STATUS, 0, 0] : [r1, 0];
      case Command.SEND_CSD:
      case Command.SEND_CID:
        return [r1, SILENCE, START_BLOCK, ...(command === Command.SEND_CSD ? CSD : CID), 0, 0];
      case Command.READ_SINGLE_BLOCK:
      case Command.READ_MULTIPLE_BLOCK:
      case Command.WRITE_BLOCK:
      case Command.WRITE_MULTIPLE_BLOCK:
        if (argument >= CARD_SECTORS) return [r1 | R1_PARAMETER_ERROR];
        state.transfer = command;
        state.sector = argument;
        return [r1];
      default:
        return [command in Command ? r1 : r1 | R1_ILLEGAL_COMMAND];
    }
  }

  private finishBlock(): void {
    const { state } = this;
    const single = state.transfer === Command.READ_SINGLE_BLOCK || state.transfer === Command.WRITE_BLOCK;
    if (++state.sector === CARD_SECTORS || single) state.transfer = Command.STOP_TRANSMISSION;
  }

  private reply(...bytes: number[]): void {
    this.state.outgoing.set(bytes);
    this.state.sent = 0;
    this.state.queued = bytes.length;
  }
}

function isSilent(bytes: Uint8Array, start: number, end: number): boolean {
  for (let i = start; i < end; i++) if (bytes[i] !== SILENCE) return false;
  return true;
}
