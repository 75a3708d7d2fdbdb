/** The framing of GDB's remote protocol: `$text#checksum`, acknowledgements, and Ctrl-C. Text is Latin-1. */

/** What we tell GDB that a packet may hold. */
export const PACKET_BYTES: number = 0x4000;

const INTERRUPT = "\x03";

export interface PacketListener {
  onPacket(text: string): void;
  onInterrupt(): void;
}

export class PacketLink {
  /** Until GDB asks for `QStartNoAckMode`. */
  acknowledges = true;
  private partial: string | undefined;
  private lastSent = "";
  private lastReceived = "";

  constructor(
    private readonly write: (text: string) => void,
    private readonly listener: PacketListener,
  ) {}

  receive(text: string): void {
    for (const character of text) {
      if (character === "$") this.partial = "";
      else if (this.partial !== undefined) this.extend(this.partial + character);
      else if (character === INTERRUPT) this.listener.onInterrupt();
      else if (character === "-" && this.acknowledges) this.write(this.lastSent);
    }
  }

  send(text: string): void {
    const escaped = text.replace(/[#$}*]/g, (character) => `}${String.fromCharCode(character.charCodeAt(0) ^ 0x20)}`);
    this.lastSent = `$${escaped}#${checksumOf(escaped)}`;
    this.write(this.lastSent);
  }

  private extend(partial: string): void {
    const isWhole = partial.at(-3) === "#";
    this.partial = isWhole || partial.length > 2 * PACKET_BYTES ? undefined : partial;
    if (this.partial !== undefined) return;
    const text = partial.slice(0, -3);
    const isIntact = isWhole && partial.slice(-2).toLowerCase() === checksumOf(text);
    // GDB repeats its greeting every 2 s while we start up, and would take a second answer for its next packet's.
    if (isIntact && text.startsWith("qSupported") && text === this.lastReceived) return;
    this.lastReceived = isIntact ? text : "";
    if (this.acknowledges) this.write(isIntact ? "+" : "-");
    if (isIntact) this.listener.onPacket(text);
  }
}

export function toHex(bytes: Uint8Array): string {
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export function fromHex(text: string): Uint8Array {
  return Uint8Array.from(text.match(/../g) ?? [], (pair) => Number.parseInt(pair, 16));
}

function checksumOf(text: string): string {
  let sum = 0;
  for (let index = 0; index < text.length; index++) sum += text.charCodeAt(index);
  return toHex(Uint8Array.of(sum));
}
