// The official library plays a WAV file's bytes as they are, one at each overflow of TC5.
import { CYCLES_PER_SECOND } from "../../board/clock.ts";
import { describeMisplay } from "../../formats/wav.ts";
import type { SdCard } from "../card/sd-card.ts";
import type { Timer } from "../samd21/timer.ts";

const WAVE_AT = 8;
/** Slower than this, the timer is not mixing sound, and the game has some other player. */
const LOWEST_RATE = 4000;
/** The library's divisor comes only near to its `SOUND_FREQ`. */
const USUAL_RATES = [8000, 11_025, 16_000, 22_050, 32_000, 44_100, 48_000];

/** Warns when a game opens a WAV file that it will misplay. */
export function watchWavFiles(card: SdCard, mixerTimer: Timer, warn: (message: string) => void): void {
  const paths = new Map<number, string | undefined>();
  let revision = card.revision;
  card.onSectorRead = (sector, bytes) => {
    if (bytes[WAVE_AT] !== 0x57 || !/^RIFF.{4}WAVE/s.test(String.fromCharCode(...bytes.subarray(0, 12)))) return;
    const exactRate = CYCLES_PER_SECOND / (mixerTimer.periodCycles || Number.POSITIVE_INFINITY);
    const rate = USUAL_RATES.find((usual) => Math.abs(usual / exactRate - 1) < 0.01) ?? Math.round(exactRate);
    const problem = rate >= LOWEST_RATE && describeMisplay(bytes, rate);
    if (!problem) return;
    if (revision !== card.revision) paths.clear();
    revision = card.revision;
    if (!paths.has(sector)) paths.set(sector, card.fileStartingAt(sector));
    const path = paths.get(sector);
    if (path) warn(`${path} ${problem}`);
  };
}
