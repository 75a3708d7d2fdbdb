/**
 * Keeps the stack of every few milliseconds, so that a frame which turns out to have overrun can be explained.
 *
 * Samples are taken as SysTick interrupts, when the registers are at hand anyway. A sample is only a copy of them and of
 * the stack's bytes. Nothing is unwound unless it is reported.
 */

import type { CallStack } from "../../../board/call-stack.ts";
import { CYCLES_PER_MS } from "../../../board/clock.ts";
import { type AccessSize, offsetOf, RAM_BYTES, RAM_START } from "../../bus/memory.ts";
import { PC, SP } from "../../cpu/isa/registers.ts";
import type { Processor } from "../../cpu/processor.ts";
import type { LoadedProgram } from "../loaded-program.ts";
import { MachineCode } from "../machine-code.ts";

const TICKS_PER_SAMPLE = 3;
export const SAMPLE_CYCLES: number = TICKS_PER_SAMPLE * CYCLES_PER_MS;
/** These span three usual frames, so in a longer one most are of what made it long. */
const SAMPLES = 40;
const REGISTER_WORDS = PC + 1;
const STACK_WORDS = 512;
const SAMPLE_WORDS = REGISTER_WORDS + STACK_WORDS;
/** Samples whose PCs agree but for these bits are taken for one loop. */
const LOOP_BITS = 7;

/** The registers, and then the words from SP up. */
export type Sample = Int32Array;

export class StackSampler {
  readonly state = {
    words: new Int32Array(SAMPLES * SAMPLE_WORDS),
    cycles: new Float64Array(SAMPLES).fill(-1),
    ticks: 0,
    lastTickCycle: 0,
    next: 0,
  };

  constructor(private readonly processor: Processor) {
    const { state } = this;
    processor.parts.hooks.onSysTick = () => {
      if (++state.ticks % TICKS_PER_SAMPLE !== 0) return;
      state.lastTickCycle = processor.cycles;
      this.take();
    };
  }

  /** False in a program without SysTick, or one whose SysTick is served by the compiled handler. */
  get hearsTicks(): boolean {
    return this.processor.cycles - this.state.lastTickCycle < 2 * SAMPLE_CYCLES;
  }

  /** The registers must be current. */
  take(): void {
    const { state } = this;
    const { registers, memory, cycles } = this.processor;
    const start = state.next * SAMPLE_WORDS;
    const room = (RAM_START + RAM_BYTES - registers[SP]) >> 2;
    const stack = offsetOf(registers[SP]) >> 2;
    for (let register = 0; register < REGISTER_WORDS; register++) state.words[start + register] = registers[register];
    if (stack >= 0)
      state.words.set(memory.words.subarray(stack, stack + Math.min(room, STACK_WORDS)), start + REGISTER_WORDS);
    state.cycles[state.next] = cycles;
    state.next = (state.next + 1) % SAMPLES;
  }

  /** Copies of the samples from `cycle` to now. */
  since(cycle: number): Sample[] {
    const { state } = this;
    const now = this.processor.cycles;
    const slots = [...state.cycles.keys()].filter((slot) => state.cycles[slot] >= cycle && state.cycles[slot] <= now);
    return slots
      .sort((a, b) => state.cycles[a] - state.cycles[b])
      .map((slot) => state.words.slice(slot * SAMPLE_WORDS, (slot + 1) * SAMPLE_WORDS));
  }

  /** A stack from the author's line that most samples were under or, without lines, from the loop that most were in. */
  findUsualStack(samples: readonly Sample[], program: LoadedProgram): CallStack {
    const read = (sample: Sample): CallStack => program.name(program.unwind(sample, this.codeAt(sample)));
    if (!program.using((symbols) => symbols?.hasLines)) {
      return commonest(samples, (sample) => sample[PC] >> LOOP_BITS)
        .slice(0, 1)
        .flatMap(read);
    }
    const ownCall = (calls: CallStack): CallStack[number] | undefined => calls.find(({ isOwn }) => isOwn);
    const inFunction = commonest(samples.map(read), (calls) => ownCall(calls)?.name);
    const atLine = commonest(inFunction, (calls) => ownCall(calls)?.line);
    return commonest(atLine, (calls) => calls[0].name)[0] ?? [];
  }

  /** Memory as it is now, but with the sample's stack. */
  private codeAt(sample: Sample): MachineCode {
    const { memory } = this.processor;
    const halfwords = new Uint16Array(sample.buffer, 4 * REGISTER_WORDS);
    const stack = offsetOf(sample[SP]);
    const read = (offset: number, size: AccessSize): number =>
      halfwords[(offset - stack) >> 1] ?? memory.read(offset, size);
    return new MachineCode({ read });
  }
}

/** The largest group of items with one key. */
function commonest<Item>(items: readonly Item[], keyOf: (item: Item) => unknown): Item[] {
  const groups = new Map<unknown, Item[]>();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return [...groups.values()].sort((a, b) => b.length - a.length)[0] ?? [];
}
