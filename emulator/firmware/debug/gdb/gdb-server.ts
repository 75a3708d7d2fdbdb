/** The commands of GDB's remote protocol, for one stopped-or-running processor. Any other gets the empty reply. */
import { PC } from "../../cpu/isa/registers.ts";
import type { WatchKind } from "../monitor/monitor.ts";
import { fromHex, PACKET_BYTES, PacketLink, toHex } from "./packets.ts";
import type { Run, Stop, TimeMachine } from "./time-machine.ts";

const REGISTERS = [...Array.from({ length: 13 }, (_, number) => `r${number}`), "sp", "lr", "pc", "xpsr"];
const XPSR = REGISTERS.length - 1;
const REGISTER_TYPES: Record<string, string> = { sp: "data_ptr", pc: "code_ptr" };
const TARGET_XML =
  '<?xml version="1.0"?><!DOCTYPE target SYSTEM "gdb-target.dtd"><target><architecture>arm</architecture>' +
  '<feature name="org.gnu.gdb.arm.m-profile">' +
  REGISTERS.map((name) => `<reg name="${name}" bitsize="32" type="${REGISTER_TYPES[name] ?? "int"}"/>`).join("") +
  "</feature></target>";
const FEATURES =
  "qXfer:features:read+;QStartNoAckMode+;swbreak+;hwbreak+;ReverseStep+;ReverseContinue+;vContSupported+";
/** By the number in a `Z` packet. 0 and 1 are breakpoints. */
const WATCHES: Record<string, WatchKind> = { 2: "write", 3: "read", 4: "access" };
const WATCH_REPLIES: Record<WatchKind, string> = { write: "watch", read: "rwatch", access: "awatch" };
const MAX_TRAPS = 1000;
const [SIGINT, SIGTRAP, SIGSEGV] = ["02", "05", "0b"];
const ERROR = "E01";

export interface GdbHost {
  write(text: string): void;
  /** Called between slices of a run, which goes on once it resolves. A text stops the run, and is shown. */
  pause(isNewFrame: boolean): Promise<string | undefined>;
  /** Answers a `monitor` command. */
  monitor(command: string): string;
  onStop(): void;
  /** GDB has detached, or killed the game. */
  onEnd(): void;
}

/** A command's pattern, and its reply if that is known at once. */
type Command = [RegExp, (...fields: string[]) => string | undefined];

export class GdbServer {
  readonly link: PacketLink;
  private lastStop = `T${SIGTRAP}`;
  private isRunning = false;
  private isInterrupted = false;
  private readonly commands: Command[] = [
    [/^\?$/, () => this.lastStop],
    [/^qSupported/, () => `PacketSize=${PACKET_BYTES.toString(16)};${FEATURES}`],
    [/^QStartNoAckMode$/, () => this.stopAcknowledging()],
    [
      /^qXfer:features:read:target\.xml:(\w+),(\w+)$/,
      (offset, length) => pieceOf(TARGET_XML, number(offset), number(length)),
    ],
    [/^qAttached/, () => "0"],
    [/^[HT]/, () => "OK"],
    [/^g$/, () => REGISTERS.map((_, index) => this.readRegister(index)).join("")],
    [/^G((?:[\da-f]{8}){17})$/i, (all) => this.writeRegisters(0, all)],
    [/^p([\da-f]|10)$/i, (index) => this.readRegister(number(index))],
    [/^P([\da-f]|10)=([\da-f]{8})$/i, (index, value) => this.writeRegisters(number(index), value)],
    [/^m([\da-f]{1,8}),([\da-f]{1,8})$/i, (address, length) => this.readMemory(number(address), number(length))],
    [
      /^M([\da-f]{1,8}),[\da-f]+:((?:[\da-f]{2})*)$/i,
      (address, bytes) => this.writeMemory(number(address), fromHex(bytes)),
    ],
    [/^([Zz])([0-4]),([\da-f]{1,8}),([\da-f]{1,8})/, (...fields) => this.changeTrap(fields)],
    [/^vCont\?$/, () => "vCont;c;C;s;S"],
    [/^(?:c$|C\w\w$|vCont;[cC])/, () => this.run(this.time.continue())],
    [/^(?:s$|S\w\w$|vCont;[sS])/, () => this.stepOnce(() => this.time.step())],
    [/^bc$/, () => this.run(this.time.continueBack())],
    [/^bs$/, () => this.stepOnce(() => this.time.stepBack())],
    [/^qRcmd,((?:[\da-f]{2})*)$/i, (command) => this.monitor(new TextDecoder().decode(fromHex(command)))],
    [/^(D|k$|vKill)/, (kind) => this.end(kind !== "k")],
    [/^[GmMpPZz]/, () => ERROR],
  ];

  constructor(
    private readonly time: TimeMachine,
    private readonly host: GdbHost,
  ) {
    this.link = new PacketLink(host.write, {
      onPacket: (text) => this.answer(text),
      onInterrupt: () => this.interrupt(),
    });
  }

  interrupt(): void {
    this.isInterrupted = true;
  }

  /** Shows text in GDB's console, which the protocol allows only while the game runs. */
  print(text: string): void {
    if (!this.isRunning) return;
    const bytes = new TextEncoder().encode(text);
    for (let start = 0; start < bytes.length; start += PACKET_BYTES / 4) {
      this.link.send(`O${toHex(bytes.subarray(start, start + PACKET_BYTES / 4))}`);
    }
  }

  /** A write could then mend nothing, and would cost the history that leads to the cause. */
  private get hasCrashed(): boolean {
    return this.time.machine.failure !== undefined;
  }

  private answer(text: string): void {
    if (this.isRunning) return;
    const [pattern, handle] = this.commands.find(([pattern]) => pattern.test(text)) ?? [/^/, () => ""];
    const reply = handle(...(pattern.exec(text) ?? []).slice(1));
    if (reply !== undefined) this.link.send(reply);
  }

  private stopAcknowledging(): string {
    this.link.acknowledges = false;
    return "OK";
  }

  private readRegister(index: number): string {
    const { processor } = this.time.machine.console;
    // A jump without the Thumb bit leaves PC odd.
    const value = index === XPSR ? processor.xpsr : processor.registers[index] & (index === PC ? ~1 : ~0);
    return toHex(new Uint8Array(Int32Array.of(value).buffer));
  }

  private writeRegisters(first: number, text: string): string {
    if (this.hasCrashed) return ERROR;
    const { processor } = this.time.machine.console;
    for (const [offset, value] of new Int32Array(fromHex(text).buffer).entries()) {
      const index = first + offset;
      if (index === XPSR) processor.xpsr = value;
      else processor.registers[index] = index === PC ? value & ~1 : value;
    }
    this.time.forgetHistory();
    return "OK";
  }

  private readMemory(address: number, length: number): string {
    return toHex(this.time.machine.console.peek(address, Math.min(length, PACKET_BYTES / 2))) || ERROR;
  }

  private writeMemory(address: number, bytes: Uint8Array): string {
    if (this.hasCrashed || !this.time.machine.console.poke(address, bytes)) return ERROR;
    this.time.forgetHistory();
    return "OK";
  }

  private changeTrap([verb, type, place, size]: string[]): string {
    const { time } = this;
    const [name, address, watch] = [[type, place, size].join(), number(place), WATCHES[type]];
    if (verb === "z") time.setTrap(name, undefined);
    else if (time.traps.length >= MAX_TRAPS) return ERROR;
    else time.setTrap(name, watch ? { address, watch, bytes: number(size) } : { address: address & ~1 });
    return "OK";
  }

  private monitor(command: string): string {
    return toHex(new TextEncoder().encode(`${this.host.monitor(command.trim())}\n`));
  }

  private end(replies: boolean): undefined {
    if (replies) this.link.send("OK");
    this.host.onEnd();
  }

  private stepOnce(step: () => Stop): undefined {
    this.isRunning = true;
    this.finish(this.describe(step()));
  }

  private run(run: Run): undefined {
    this.isRunning = true;
    this.isInterrupted = false;
    void this.follow(run).then((reply) => this.finish(reply));
  }

  private async follow(run: Run): Promise<string> {
    for (;;) {
      const { done, value } = run.next();
      if (done) return this.describe(value);
      const reason = await this.host.pause(value);
      if (reason) this.print(`${reason}\n`);
      if (reason || this.isInterrupted) return `T${reason ? SIGTRAP : SIGINT}`;
    }
  }

  private finish(reply: string): void {
    this.isRunning = false;
    this.lastStop = reply;
    this.link.send(reply);
    this.host.onStop();
  }

  private describe(stop: Stop): string {
    if (stop.reason === "failure") {
      this.print(`${stop.message}\n`);
      return `T${SIGSEGV}`;
    }
    if (stop.reason !== "watchpoint") {
      return `T${SIGTRAP}${{ step: "", breakpoint: "swbreak:;", "start of history": "replaylog:begin;" }[stop.reason]}`;
    }
    const { address, isWrite } = stop.hit;
    const trap = this.time.traps.find(
      (trap) =>
        trap.watch &&
        trap.watch !== (isWrite ? "read" : "write") &&
        address >= trap.address &&
        address < trap.address + trap.bytes,
    );
    return `T${SIGTRAP}${WATCH_REPLIES[trap?.watch ?? "access"]}:${address.toString(16)};`;
  }
}

function number(hex: string): number {
  return Number.parseInt(hex, 16);
}

/** A reply to `qXfer`, which starts with whether there is more. */
function pieceOf(text: string, offset: number, length: number): string {
  return (offset + length < text.length ? "m" : "l") + text.slice(offset, offset + length);
}
