import { Random } from "../../../core/random.ts";
import type { CardFiles } from "../../board/card.ts";
import { Lights } from "../../board/lights.ts";
import type { Activity, PanelTransfer } from "../../board/machine.ts";
import { Speaker } from "../../board/speaker.ts";
import { St7735 } from "../../board/st7735.ts";
import { hex } from "../../board/wording.ts";
import { type Stateful, statesOf } from "../bus/saved-state.ts";
import type { SdCard } from "../card/sd-card.ts";
import type { Processor } from "../cpu/processor.ts";
import type { Pin } from "../samd21/port.ts";
import { Samd21 } from "../samd21/samd21.ts";
import type { Sercom } from "../samd21/sercom.ts";
import { Neopixels } from "./neopixels.ts";
import { SpiBus } from "./spi-bus.ts";
import { TransferLog } from "./transfer-log.ts";
import { UsbComputer } from "./usb-computer.ts";
import { UsbFileCopy } from "./usb-file-copy.ts";

const SPEAKER: Pin = 2;
const LIGHTS_DATA: Pin = 13;
const CARD_SELECT: Pin = 27;
const BUTTONS_SELECT: Pin = 32 + 3;
const PANEL_SELECT: Pin = 32 + 22;
const PANEL_DATA: Pin = 32 + 23;
const SPI_SERCOM = 4;

const SPEAKER_HIGH = 1023;
const BATTERY_INPUT = 10;
/** A guess: a full cell of 4.1 V, halved, against 3.3 V. */
const BATTERY_LEVEL = 2544;
/** An input that nothing drives wanders about mid-scale. */
const NOISE_FLOOR = 1536;
const NOISE_RANGE = 1024;

export interface BoardOptions {
  readonly seed: number;
  readonly sound: boolean;
  /** What the computer on the USB cable copies to a drive, if the game offers one. */
  files(): CardFiles;
  onButtonsSelected(): void;
  onButtonRead(): void;
  /** A byte from any serial port, USB included. */
  onSerialByte(byte: number): void;
  /** Times count from reset. */
  onTransfer?(transfer: PanelTransfer): void;
  onWatchdog(): void;
  onWarning(message: string): void;
}

/** The console's circuit board: wires the chip to the panel, buttons, card, lights, speaker and USB socket. */
export class MetaBoard implements Stateful {
  readonly state: object;
  readonly panel = new St7735();
  readonly lights = new Lights();
  /** Absent when nobody listens. */
  readonly speaker?: Speaker;
  readonly spiBus: SpiBus;
  readonly chip: Samd21;
  readonly computer: UsbComputer;
  private isMuted = false;
  private readonly output = { printedBytes: 0, speakerPinTravel: 0 };
  private readonly spi: Sercom;
  private readonly noise: Random;

  constructor(
    processor: Processor,
    private readonly card: SdCard,
    private readonly options: BoardOptions,
  ) {
    const { events } = processor;
    const noise = new Random(options.seed);
    this.noise = noise;
    const onSerialByte = (byte: number): void => {
      this.output.printedBytes++;
      if (!this.isMuted) options.onSerialByte(byte);
    };
    const fileCopy = new UsbFileCopy(options.files, options.onWarning);
    const computer = new UsbComputer(onSerialByte, fileCopy);
    const speaker = options.sound ? new Speaker() : undefined;
    const log = options.onTransfer && new TransferLog(this.panel, options.onTransfer);
    this.panel.onUnmodelled = (what) => options.onWarning(`The game uses the panel's ${what}, which is not modelled.`);
    this.speaker = speaker;
    this.computer = computer;
    this.spiBus = new SpiBus(this.panel, card, options.onButtonRead, log);
    this.chip = new Samd21(processor, {
      spi: { [SPI_SERCOM]: this.spiBus },
      usbHost: computer,
      onUsartByte: onSerialByte,
      onDacLevel: speaker && ((level) => this.driveSpeaker(events.now, level)),
      sampleAnalog: (input) => (input === BATTERY_INPUT ? BATTERY_LEVEL : NOISE_FLOOR + noise.below(NOISE_RANGE)),
      onWatchdog: options.onWatchdog,
      onUnmodelled: (address) => options.onWarning(`The register at ${hex(address)} is not modelled: it reads 0.`),
    });
    this.spi = this.chip.sercoms[SPI_SERCOM];
    const neopixels = new Neopixels(this.lights);
    this.chip.port.watch(LIGHTS_DATA, false, (high) => neopixels.onEdge(high, events.now));
    this.chip.port.watch(SPEAKER, false, (high) => {
      this.output.speakerPinTravel += SPEAKER_HIGH;
      this.driveSpeaker(events.now, high ? SPEAKER_HIGH : 0);
    });
    this.wireSpiBus();
    const { chip, panel, lights, spiBus } = this;
    const parts = { chip, panel, lights, spiBus, neopixels, computer, fileCopy, noise, ...(speaker && { speaker }) };
    this.state = { output: this.output, ...statesOf(parts) };
  }

  /** What has come out of the console so far, whether or not anybody listens. */
  get totalOutput(): Pick<Activity, "printedBytes" | "speakerTravel"> {
    const { printedBytes, speakerPinTravel } = this.output;
    return { printedBytes, speakerTravel: speakerPinTravel + this.chip.dac.state.travel };
  }

  seedNoise(seed: number): void {
    Object.assign(this.noise.state, new Random(seed).state);
  }

  driveSpeaker(cycle: number, level: number): void {
    if (!this.isMuted) this.speaker?.setLevel(cycle, level);
  }

  /** Nobody hears of the sound, serial bytes or transfers that `run` causes. */
  muted<Result>(run: () => Result): Result {
    const { log } = this.spiBus;
    this.isMuted = true;
    this.spiBus.log = undefined;
    try {
      return run();
    } finally {
      this.isMuted = false;
      this.spiBus.log = log;
    }
  }

  private wireSpiBus(): void {
    const { state } = this.spiBus;
    this.watchSpiPin(PANEL_DATA, (high) => {
      state.panelTakesData = high;
    });
    this.watchSpiPin(PANEL_SELECT, (high) => {
      state.panelSelected = !high;
    });
    this.watchSpiPin(CARD_SELECT, (high) => {
      state.cardSelected = !high;
      if (high) this.card.deselect();
    });
    this.chip.port.stopAtFall(BUTTONS_SELECT);
    this.watchSpiPin(BUTTONS_SELECT, (high) => {
      state.buttonsSelected = state.buttonsAreUnread = !high;
      if (!high) this.options.onButtonsSelected();
    });
  }

  /** A byte belongs to the levels at the moment when it ends, so those that have ended go first. */
  private watchSpiPin(pin: Pin, listener: (high: boolean) => void): void {
    this.chip.port.watch(pin, true, (high) => {
      this.spi.catchUp();
      listener(high);
    });
  }
}
