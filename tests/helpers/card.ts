import * as assert from "uvu/assert";
import type { CardOverlay } from "../../emulator/board/card.ts";
import type { SdCard } from "../../emulator/firmware/card/sd-card.ts";

/** Card files from text, for tests that care more about paths than contents. */
export function cardFiles(files: Record<string, string>) {
  return new Map(Object.entries(files).map(([path, text]) => [path, new TextEncoder().encode(text)]));
}

export function asText(overlay: CardOverlay) {
  return Object.fromEntries([...overlay].map(([path, bytes]) => [path, bytes && new TextDecoder().decode(bytes)]));
}

export function receive(card: SdCard, count: number) {
  return Array.from({ length: count }, () => card.exchange(0xff));
}

/** Sends a command as a driver does, and returns the first `replyBytes` of the response. */
export function sendCommand(card: SdCard, command: number, argument = 0, replyBytes = 1) {
  const bytes = [0x40 | command, argument >>> 24, argument >> 16, argument >> 8, argument, 0x95];
  for (const byte of bytes) card.exchange(byte & 0xff);
  assert.is(card.exchange(0xff), 0xff);
  return receive(card, replyBytes);
}

export function receiveBlock(card: SdCard, length = 512) {
  assert.equal(receive(card, 2), [0xff, 0xfe]);
  const block = new Uint8Array(length);
  card.exchangeBlock(new Uint8Array(length).fill(0xff), block, 0, length);
  receive(card, 2);
  return block;
}

export function sendBlock(card: SdCard, token: number, block: Uint8Array) {
  card.exchange(token);
  card.exchangeBlock(block, new Uint8Array(block.length), 0, block.length);
  assert.equal(receive(card, 4), [0xff, 0xff, 0x05, 0xff]);
}

export function readSector(card: SdCard, sector: number) {
  sendCommand(card, 17, sector);
  return Buffer.from(receiveBlock(card));
}

export function writeSector(card: SdCard, sector: number, block: Uint8Array) {
  sendCommand(card, 24, sector);
  sendBlock(card, 0xfe, block);
}

/** Where the parts of the volume lie, by the card's own partition table and boot sector. */
export function mount(card: SdCard) {
  const partition = readSector(card, 0);
  const start = partition.readUInt32LE(454);
  const boot = readSector(card, start);
  const fat = start + boot.readUInt16LE(14);
  const root = fat + boot[16] * boot.readUInt16LE(22);
  const data = root + boot.readUInt16LE(17) / 16;
  const cluster = (number: number) => data + (number - 2) * boot[13];
  return { start, sectors: partition.readUInt32LE(458), fat, root, cluster };
}
