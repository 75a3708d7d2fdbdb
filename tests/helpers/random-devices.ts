import type { Random } from "../../core/random.ts";
import type { Window } from "../../emulator/firmware/bus/bus.ts";
import type { Register } from "../../emulator/firmware/bus/registers.ts";
import { RAM, startDma, type Writer } from "./board.ts";

export const DEVICES = {
  WDT: 0x4000_1000,
  RTC: 0x4000_1400,
  PORT: 0x4100_4400,
  DMAC: 0x4100_4800,
  SERCOM4: 0x4200_1800,
  TCC0: 0x4200_2000,
  TC3: 0x4200_2c00,
  TC5: 0x4200_3400,
  ADC: 0x4200_4000,
  DAC: 0x4200_4800,
  SYSTICK: 0xe000_e010,
};
const { WDT, RTC, SERCOM4, TCC0, TC3, TC5, ADC, DAC, SYSTICK } = DEVICES;

/** Random writes seldom get anything going, so these do. */
export const STARTERS: ((chip: Writer, random: Random) => void)[] = [
  (chip, random) => {
    chip.write16(TC5 + 0x18, 100 + random.below(3000));
    chip.write8(TC5 + 0x0d, 0x10);
    chip.write16(TC5, 0x22);
  },
  (chip) => chip.write16(TC3, 0x02),
  (chip) => chip.write32(TCC0, 0x02),
  (chip) => chip.write16(RTC, 0x02),
  (chip) => chip.write8(WDT, 0x02),
  (chip) => chip.write8(DAC, 0x02),
  (chip) => {
    chip.write16(ADC + 0x04, 0x0304);
    chip.write8(ADC, 0x02);
  },
  (chip) => {
    chip.write32(SYSTICK + 4, 47_999);
    chip.write32(SYSTICK, 7);
  },
  (chip, random) => {
    chip.write32(SERCOM4 + 0x04, 1 << 17);
    chip.write32(SERCOM4, 0x0e);
    const beats = 1 + random.below(2000);
    startDma(chip, 0, 10, { btctrl: 0x0409, beats, source: RAM + beats, destination: SERCOM4 + 0x28 });
  },
];

export interface Access {
  window: Window;
  register: Register;
  offset: number;
  size: 1 | 2 | 4;
}

export function accessTo(window: Window, register: Register, random: Random): Access {
  const [, start, bytes] = register;
  const sizes = ([1, 2, 4] as const).filter((size) => size <= bytes && start % size === 0);
  const size = sizes[random.below(sizes.length)];
  return { window, register, size, offset: start + size * random.below(Math.floor(bytes / size)) };
}

export function anyValue(random: Random) {
  return [random.uint32(), 1 << random.below(32), random.below(256)][random.below(3)];
}
