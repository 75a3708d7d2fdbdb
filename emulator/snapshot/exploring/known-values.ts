import { type Guide, STATE_BYTES } from "./guide.ts";

/** The values that each byte of the state has had, as pairs of `address << 8 | value`. 0 is never news. */
export class KnownValues {
  private readonly distances = new Uint8Array(STATE_BYTES * 256);

  has(pair: number): boolean {
    return this.distances[pair] > 0;
  }

  isNews(pair: number, distance: number): boolean {
    return (pair & 0xff) > 0 && (this.distances[pair] || Infinity) > distance;
  }

  add(pair: number, distance: number): void {
    this.distances[pair] = distance;
  }
}

/** Finds the values that are news in each state of a game. Few words change from one to the next. */
export class StateScanner {
  private readonly known = new KnownValues();
  private readonly words = new Int32Array(STATE_BYTES / 4);
  private readonly bytes = new Uint8Array(this.words.buffer);
  private readonly lastWords = new Int32Array(STATE_BYTES / 4);
  private lastDistance = 0;

  takeNews(guide: Guide, distance: number): number[] {
    const { words, bytes, lastWords, known } = this;
    guide.readState(bytes);
    if (distance < this.lastDistance) lastWords.fill(0);
    this.lastDistance = distance;
    const pairs: number[] = [];
    for (let word = 0; word < words.length; word++) {
      if (words[word] === lastWords[word]) continue;
      lastWords[word] = words[word];
      for (let address = 4 * word; address < 4 * word + 4; address++) {
        const pair = (address << 8) | bytes[address];
        if (!known.isNews(pair, distance)) continue;
        known.add(pair, distance);
        pairs.push(pair);
      }
    }
    return pairs;
  }
}
