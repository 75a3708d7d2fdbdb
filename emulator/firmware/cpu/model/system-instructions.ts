import type { System } from "../isa/datapath.ts";
import { PRIMASK } from "./core-words.ts";
import { ProcessorFault } from "./fault.ts";
import { SVCALL } from "./nvic.ts";
import type { Parts } from "./parts.ts";

/** What MRS, MSR, SVC, BKPT and WFI do. Those that change anything spoil the plan, so that service follows. */
export class SystemInstructions implements System {
  constructor(
    private readonly parts: Pick<Parts, "core" | "timeline" | "nvic" | "exceptions">,
    private readonly serveBreakpoint: (comment: number) => boolean,
  ) {}

  readSpecial(register: number): number {
    return this.parts.exceptions.readSpecial(register);
  }

  writeSpecial(register: number, value: number): void {
    this.parts.exceptions.writeSpecial(register, value);
    this.parts.timeline.spoilPlan();
  }

  supervisorCall(address: number): void {
    const { core, nvic, timeline } = this.parts;
    nvic.setPending(SVCALL);
    timeline.spoilPlan();
    if (nvic.takeable(core[PRIMASK]) & SVCALL) return;
    throw new ProcessorFault("a supervisor call where its exception cannot be taken", address);
  }

  breakpoint(comment: number, address: number): void {
    this.parts.timeline.catchUp();
    this.parts.timeline.spoilPlan();
    if (!this.serveBreakpoint(comment)) throw new ProcessorFault("a breakpoint instruction", address);
  }

  sleep(): void {
    this.parts.exceptions.state.sleeping = true;
    this.parts.timeline.spoilPlan();
  }
}
