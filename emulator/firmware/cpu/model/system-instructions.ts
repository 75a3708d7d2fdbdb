import type { System } from "../isa/datapath.ts";
import { PRIMASK } from "../isa/registers.ts";
import { ProcessorFault } from "./fault.ts";
import { SVCALL } from "./nvic.ts";
import type { Parts } from "./parts.ts";

/** What MRS, MSR, SVC, BKPT and WFI do. Those that change anything invalidate the countdown, so that service follows. */
export class SystemInstructions implements System {
  constructor(
    private readonly parts: Pick<Parts, "core" | "countdown" | "nvic" | "exceptions">,
    private readonly serveBreakpoint: (comment: number) => boolean,
  ) {}

  readSpecial(register: number): number {
    return this.parts.exceptions.readSpecial(register);
  }

  writeSpecial(register: number, value: number): void {
    this.parts.exceptions.writeSpecial(register, value);
    this.parts.countdown.invalidate();
  }

  supervisorCall(address: number): void {
    const { core, nvic, countdown } = this.parts;
    nvic.setPending(SVCALL);
    countdown.invalidate();
    if (nvic.takeable(core[PRIMASK]) & SVCALL) return;
    throw new ProcessorFault("instruction", "it made a supervisor call where its exception cannot be taken", address);
  }

  breakpoint(comment: number, address: number): void {
    this.parts.countdown.catchUp();
    this.parts.countdown.invalidate();
    if (!this.serveBreakpoint(comment))
      throw new ProcessorFault("instruction", "it ran a breakpoint instruction", address);
  }

  sleep(): void {
    this.parts.exceptions.state.sleeping = true;
    this.parts.countdown.invalidate();
  }
}
