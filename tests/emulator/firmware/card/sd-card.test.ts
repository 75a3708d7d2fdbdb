import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { SdCard } from "../../../../emulator/firmware/card/sd-card.ts";
import {
  cardFiles,
  mount,
  readSector,
  receive,
  receiveBlock,
  sendBlock,
  sendCommand,
  writeSector,
} from "../../../helpers/card.ts";

const filled = (byte: number) => Buffer.alloc(512, byte);

function readyCard() {
  const card = new SdCard(new Map());
  sendCommand(card, 55);
  sendCommand(card, 41, 1 << 30);
  return card;
}

test("the card starts up as a high-capacity card", () => {
  const card = new SdCard(new Map());
  assert.equal(sendCommand(card, 0), [0x01]);
  assert.equal(sendCommand(card, 8, 0x1aa, 5), [0x01, 0, 0, 0x01, 0xaa]);
  assert.equal(sendCommand(card, 55), [0x01]);
  assert.equal(sendCommand(card, 41, 1 << 30), [0]);
  assert.equal(sendCommand(card, 58, 0, 5), [0, 0xc0, 0xff, 0x80, 0]);
  assert.equal(sendCommand(card, 13, 0, 3), [0, 0, 0xff]);
});

test("the CSD gives the size that the partition fills, and sectors past it are refused", () => {
  const card = readyCard();
  sendCommand(card, 9);
  const csd = Buffer.from(receiveBlock(card, 16));
  const { start, sectors } = mount(card);
  assert.is((csd.readUIntBE(7, 3) + 1) * 1024, start + sectors);
  assert.equal(sendCommand(card, 17, start + sectors, 3), [0x40, 0xff, 0xff]);
});

test("command 13 sends the 64 bytes of the SD status after APP_CMD, and only then", () => {
  const card = readyCard();
  sendCommand(card, 55);
  assert.equal(sendCommand(card, 13, 0, 2), [0, 0]);
  assert.equal([...receiveBlock(card, 64)], new Array(64).fill(0));
  assert.equal(sendCommand(card, 13, 0, 5), [0, 0, 0xff, 0xff, 0xff]);
});

test("an unknown command is illegal", () => {
  assert.equal(sendCommand(readyCard(), 5), [0x04]);
});

test("many blocks are written until the stop token, and read until command 12", () => {
  const card = readyCard();
  sendCommand(card, 25, 9000);
  for (const byte of [0x51, 0xfd, 0x4c]) {
    sendBlock(card, 0xfc, filled(byte));
    card.deselect();
  }
  card.exchange(0xfd);
  sendCommand(card, 18, 9001);
  assert.equal([receiveBlock(card)[511], receiveBlock(card)[0], receiveBlock(card)[0]], [0xfd, 0x4c, 0]);
  assert.equal(sendCommand(card, 12, 0, 4), [0, 0xff, 0xff, 0xff]);
});

test("a write that is cut short stores nothing, and the card takes commands again", () => {
  const card = readyCard();
  sendCommand(card, 24, 9000);
  card.exchange(0xfe);
  card.exchangeBlock(filled(7), new Uint8Array(300), 0, 300);
  card.deselect();
  assert.equal(sendCommand(card, 0), [0x01]);
  assert.ok(readSector(card, 9000).equals(filled(0)));
});

test("a block of exchanges equals the same bytes one by one", () => {
  const command = fc
    .constantFrom(0, 9, 12, 17, 18, 24, 25)
    .map((number) => Uint8Array.of(0x40 | number, 0, 0, 0, 0, 1));
  const token = fc.constantFrom(0xfc, 0xfd, 0xfe).map((byte) => Uint8Array.of(byte));
  const data = fc.tuple(fc.nat(255), fc.nat(600)).map(([byte, count]) => new Uint8Array(count).fill(byte));
  const property = fc.property(fc.array(fc.oneof(command, token, data, fc.nat(600)), { size: "medium" }), (steps) => {
    const [byBlock, byByte] = [readyCard(), readyCard()];
    for (const step of steps) {
      const sent = typeof step === "number" ? new Uint8Array(step).fill(0xff) : step;
      const received = Buffer.alloc(sent.length);
      byBlock.exchangeBlock(sent, received, 0, sent.length);
      assert.ok(received.equals(sent.map((byte) => byByte.exchange(byte))));
    }
  });
  fc.assert(property, { seed: 1, numRuns: 150 });
});

test("a checkpoint brings back the sectors and a read in progress, on another card too", () => {
  const card = readyCard();
  writeSector(card, 9000, filled(1));
  sendCommand(card, 17, 9000);
  const checkpoint = card.save();
  writeSector(card, 9000, filled(2));
  card.endFrame(true);
  for (const restored of [card, readyCard()]) {
    restored.restore(structuredClone(checkpoint));
    assert.equal(receive(restored, 3), [0xff, 0xfe, 1]);
  }
});

test("the revision grows on writing, not on reading", () => {
  const card = readyCard();
  readSector(card, 9000);
  card.endFrame(true);
  assert.is(card.revision, 0);
  writeSector(card, 9000, filled(1));
  assert.ok(card.revision > 0);
});

test("a file is read by its path as a game would write it", () => {
  const card = new SdCard(cardFiles({ "Pong/Pong.bin": "pong" }));
  for (const path of ["Pong/Pong.bin", "/PONG./pong.BIN", "//pong//Pong.bin "]) {
    assert.is(new TextDecoder().decode(card.readFile(path)), "pong");
  }
  assert.is(card.readFile("/Pong"), undefined);
});

test.run();
