import { RAM_BYTES, RAM_START } from "../memory.ts";
import { ENDPOINT_COUNT, type Usb, type UsbHost } from "../samd21/usb.ts";

/** Values in descriptors (USB 2.0, 9.6, and CDC 1.2). */
const TYPE_INTERFACE = 4;
const TYPE_ENDPOINT = 5;
const CLASS_CDC_CONTROL = 2;
const CLASS_CDC_DATA = 10;
const DIRECTION_IN = 0x80;

const DTR_AND_RTS = 3;
const GET_CONFIGURATION_DESCRIPTOR = [DIRECTION_IN, 6, 0, 2, 0, 0, 0, 2];
const SET_CONFIGURATION = [0, 9, 1, 0, 0, 0, 0, 0];

/**
 * A serial driver allocates its buffers when it is configured. A program whose variables reach this close to the end
 * of RAM has no room for those and a stack, and runs on a console only with the cable out.
 */
const CROWDED_FROM = RAM_START + RAM_BYTES - 2048;

function setControlLineState(controlInterface: number): number[] {
  return [0x21, 0x22, DTR_AND_RTS, 0, controlInterface, 0, 0, 0];
}

/**
 * A computer with a serial terminal open: it configures the device, raises DTR, and shows what comes from its serial
 * port. It types nothing, and drops what other endpoints send, such as a gamepad's reports.
 */
export class UsbTerminal implements UsbHost {
  readonly state = {
    /** The control requests still to finish, the stage that the first has reached, and its reply so far. */
    requests: [] as number[][],
    stage: "setup" as "setup" | "in" | "status",
    reply: [] as number[],
    serialEndpoints: [] as number[],
  };

  constructor(private readonly onByte: (byte: number) => void) {}

  onAttach(descriptorTable: number): boolean {
    const pluggedIn = descriptorTable < CROWDED_FROM;
    this.state.requests = pluggedIn ? [[...GET_CONFIGURATION_DESCRIPTOR], [...SET_CONFIGURATION]] : [];
    this.state.stage = "setup";
    this.state.serialEndpoints = [];
    return pluggedIn;
  }

  poll(device: Usb): void {
    const { state } = this;
    while (state.requests.length > 0 && this.advanceRequest(device));
    for (let endpoint = 1; endpoint < ENDPOINT_COUNT; endpoint++) {
      const bytes = device.receive(endpoint) ?? [];
      if (state.serialEndpoints.includes(endpoint)) for (const byte of bytes) this.onByte(byte);
    }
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
    if (!(state.requests[0][0] & DIRECTION_IN)) return this.finishRequest();
    state.reply.push(...bytes);
    const totalLength = state.reply[2] | (state.reply[3] << 8);
    if (bytes.length === 0 || state.reply.length >= totalLength) {
      this.openSerialPorts(state.reply);
      state.stage = "status";
    }
    return true;
  }

  private finishRequest(): true {
    this.state.requests.shift();
    this.state.stage = "setup";
    return true;
  }

  private openSerialPorts(configuration: number[]): void {
    let interfaceClass = 0;
    for (let start = 0; configuration[start] > 0; start += configuration[start]) {
      const [, type, number, , , descriptorClass] = configuration.slice(start, start + configuration[start]);
      if (type === TYPE_INTERFACE) {
        interfaceClass = descriptorClass;
        if (interfaceClass === CLASS_CDC_CONTROL) this.state.requests.push(setControlLineState(number));
      } else if (type === TYPE_ENDPOINT && interfaceClass === CLASS_CDC_DATA && number & DIRECTION_IN) {
        this.state.serialEndpoints.push(number & ~DIRECTION_IN);
      }
    }
  }
}
