import { CYCLES_PER_MS } from "../../board/clock.ts";
import { NEVER } from "../bus/event-queue.ts";
import { ENDPOINT_COUNT, type Usb, type UsbHost } from "../samd21/usb.ts";
import type { UsbFileCopy } from "./usb-file-copy.ts";

/** Values in descriptors (USB 2.0, 9.6, and CDC 1.2). */
const TYPE_INTERFACE = 4;
const TYPE_ENDPOINT = 5;
const CLASS_CDC_CONTROL = 2;
const CLASS_CDC_DATA = 10;
const CLASS_MASS_STORAGE = 8;
const DIRECTION_IN = 0x80;

/** A driver may drop a request that comes right after the reset. */
const RETRY_CYCLES = 50 * CYCLES_PER_MS;

const DTR_AND_RTS = 3;
/** SETUP packets (USB 2.0, 9.3): request type, request, and then value, index and length in two bytes each. */
const GET_CONFIGURATION_DESCRIPTOR = [DIRECTION_IN, 6, 0, 2, 0, 0, 0, 2];
const SET_CONFIGURATION = [0, 9, 1, 0, 0, 0, 0, 0];

function setControlLineState(controlInterface: number): number[] {
  return [0x21, 0x22, DTR_AND_RTS, 0, controlInterface, 0, 0, 0];
}

/**
 * The computer on the USB cable. It configures the device, opens its serial port in a terminal, and copies files to
 * its drive if it has one. It types nothing, and drops what other endpoints send, such as a gamepad's reports.
 */
export class UsbComputer implements UsbHost {
  readonly state = {
    isPluggedIn: true,
    /** Whether the device has accepted a configuration. */
    isConfigured: false,
    /** The control requests still to finish, the stage that the first has reached, and its reply so far. */
    requests: [] as number[][],
    stage: "setup" as "setup" | "in" | "status",
    reply: [] as number[],
    retryCycle: NEVER,
    serialEndpoints: [] as number[],
  };

  constructor(
    private readonly onSerialByte: (byte: number) => void,
    private readonly fileCopy: UsbFileCopy,
  ) {}

  onAttach(): boolean {
    const { isPluggedIn } = this.state;
    const requests = isPluggedIn ? [[...GET_CONFIGURATION_DESCRIPTOR], [...SET_CONFIGURATION]] : [];
    Object.assign(this.state, { requests, stage: "setup", retryCycle: NEVER, serialEndpoints: [] });
    this.fileCopy.stop();
    return isPluggedIn;
  }

  poll(device: Usb, cycle: number): number {
    const { state, fileCopy } = this;
    if (cycle >= state.retryCycle) Object.assign(state, { stage: "setup", retryCycle: NEVER });
    while (state.requests.length > 0 && this.advanceRequest(device)) {
      state.retryCycle = state.stage === "setup" ? NEVER : cycle + RETRY_CYCLES;
    }
    if (state.requests.length === 0) fileCopy.poll(device);
    for (let endpoint = 1; endpoint < ENDPOINT_COUNT; endpoint++) {
      const bytes = device.receive(endpoint) ?? [];
      if (state.serialEndpoints.includes(endpoint)) for (const byte of bytes) this.onSerialByte(byte);
    }
    return state.retryCycle;
  }

  /** Says whether the device was ready for the next stage. */
  private advanceRequest(device: Usb): boolean {
    const { state } = this;
    if (state.stage === "setup") {
      if (!device.sendSetup(state.requests[0])) return false;
      state.stage = "in";
      state.reply = [];
      return true;
    }
    if (device.refusesRequest) return this.finishRequest();
    if (state.stage === "status") return device.sendStatus() && this.finishRequest();
    const bytes = device.receive(0);
    if (!bytes) return false;
    if (!(state.requests[0][0] & DIRECTION_IN)) {
      state.isConfigured = true;
      return this.finishRequest();
    }
    state.reply.push(...bytes);
    const totalLength = state.reply[2] | (state.reply[3] << 8);
    if (bytes.length === 0 || state.reply.length >= totalLength) {
      this.findInterfaces(state.reply);
      state.stage = "status";
    }
    return true;
  }

  private finishRequest(): true {
    this.state.requests.shift();
    this.state.stage = "setup";
    return true;
  }

  private findInterfaces(configuration: number[]): void {
    let interfaceClass = 0;
    for (let start = 0; configuration[start] > 0; start += configuration[start]) {
      const [, type, number, , , descriptorClass] = configuration.slice(start, start + configuration[start]);
      if (type === TYPE_ENDPOINT) this.useEndpoint(interfaceClass, number % ENDPOINT_COUNT, number >= DIRECTION_IN);
      if (type !== TYPE_INTERFACE) continue;
      interfaceClass = descriptorClass;
      if (interfaceClass === CLASS_CDC_CONTROL) this.state.requests.push(setControlLineState(number));
    }
  }

  private useEndpoint(interfaceClass: number, endpoint: number, isIn: boolean): void {
    if (interfaceClass === CLASS_CDC_DATA && isIn) this.state.serialEndpoints.push(endpoint);
    else if (interfaceClass === CLASS_MASS_STORAGE) this.fileCopy.useEndpoint(endpoint, isIn);
  }
}
