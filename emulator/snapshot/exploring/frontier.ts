// What has been seen, and the places that are worth going back to. There are three reasons to go back:
// - code: an instruction ran there for the first time.
// - record: a byte that mostly climbs, such as a score, a level or the progress through a code, is at its highest there.
// - state: a byte had a new value there. The fewer values a byte has had, the more a new one means.
import type { Random } from "../../../core/random.ts";
import { KnownValues, STATE_BYTES } from "./guide.ts";
import type { News } from "./outing.ts";
import type { Place, Trail } from "./trail.ts";

export type Reason = "code" | "record" | "state";

/** Where most bytes of a block change, it is a buffer of pixels, sound or a sector, rather than variables. */
const BLOCK_BYTES = 128;
const BUFFER_SHARE = 0.6;
/** So is a block with this many new values in one frame. */
const CROWD = 12;
/** A larger step up is taken for noise. */
const MAX_CLIMB = 16;
const STATES_PER_TRAIL = 3;
const MAX_STATES = 2000;

export interface Lead extends Place {
  /** How often the search has come back. */
  visits: number;
  /** For code, what its instructions are worth. Otherwise, the byte that was new. */
  readonly worth?: number;
  readonly address?: number;
}

export class Frontier {
  /** Where each instruction first ran. That may be just past the end of a trail, in a frame that failed. */
  readonly firstRuns = new Map<number, Place>();
  private readonly known = new KnownValues();
  private readonly valueCounts = new Uint8Array(STATE_BYTES);
  private readonly highest = new Uint8Array(STATE_BYTES);
  private readonly climbs = new Uint8Array(STATE_BYTES);
  private readonly changingBytes = new Uint8Array(STATE_BYTES / BLOCK_BYTES);
  private readonly recordVisits = new Uint32Array(STATE_BYTES);
  private readonly code: Lead[] = [];
  private readonly records = new Map<number, Lead>();
  private states: Lead[] = [];

  /** Takes in a trail's news, once `spent` frames have been played. Returns the places that it keeps. */
  learn(trail: Trail, news: readonly News[], spent: number): Lead[] {
    const code: Lead[] = [];
    const records = new Map<number, Lead>();
    const states: Lead[] = [];
    for (const { frame, code: instructions, values } of news) {
      const place = { trail, frame };
      const fresh = instructions.filter((instruction) => !this.firstRuns.has(instruction));
      for (const instruction of fresh) this.firstRuns.set(instruction, place);
      const { rarest, climbed } = this.learnValues(values);
      if (frame > trail.end) continue;
      // What took long to find is rare, and so is what lies beyond it.
      const worth = Math.sqrt((spent + frame) * Math.sqrt(fresh.length));
      if (fresh.length > 0) code.push({ ...place, visits: 0, worth });
      if (rarest !== undefined) states.push({ ...place, visits: 0, address: rarest });
      for (const address of climbed) records.set(address, { ...place, visits: 0, address });
    }
    const best = this.rarestOf(states.reverse(), STATES_PER_TRAIL);
    this.code.push(...code);
    this.states.push(...best);
    if (this.states.length > MAX_STATES) this.states = this.rarestOf(this.states, MAX_STATES / 2);
    for (const [address, lead] of records) this.records.set(address, lead);
    return [...code, ...best, ...records.values()];
  }

  /** Picks a place at random, by its promise and by `appeal`, and counts the visit. */
  visit(reason: Reason, random: Random, appeal: (place: Place) => number): Lead | undefined {
    const leads = reason === "code" ? this.code : reason === "state" ? this.states : [...this.records.values()];
    let chosen: Lead | undefined;
    let total = 0;
    for (const lead of leads) {
      const weight = this.promiseOf(lead, reason) * appeal(lead);
      total += weight;
      if (random.fraction() * total < weight) chosen = lead;
    }
    if (chosen) chosen.visits++;
    if (chosen?.address !== undefined && reason === "record") this.recordVisits[chosen.address]++;
    return chosen;
  }

  private promiseOf({ worth = 0, address = 0, visits }: Lead, reason: Reason): number {
    const tries = 1 + visits;
    if (reason === "code") return worth / tries;
    if (reason === "state") return this.rarityOf(address) / tries;
    const isClimber = 2 * this.climbs[address] >= this.valueCounts[address] && this.highest[address] < 0xff;
    if (!isClimber || this.isInBuffer(address)) return 0;
    // One step up says little: every flag makes one.
    return Math.min(this.climbs[address], 4) / (tries * tries * Math.sqrt(1 + this.recordVisits[address]));
  }

  private rarityOf(address: number): number {
    const values = this.valueCounts[address];
    return (this.isInBuffer(address) ? 0.01 : 1) / (values * Math.sqrt(values));
  }

  private isInBuffer(address: number): boolean {
    return this.changingBytes[Math.floor(address / BLOCK_BYTES)] > BUFFER_SHARE * BLOCK_BYTES;
  }

  private rarestOf(leads: readonly Lead[], count: number): Lead[] {
    return leads.toSorted((a, b) => this.promiseOf(b, "state") - this.promiseOf(a, "state")).slice(0, count);
  }

  /** The pairs are in the order of their addresses. */
  private learnValues(pairs: readonly number[]): { rarest?: number; climbed: number[] } {
    const { valueCounts, highest } = this;
    const fresh = pairs.filter((pair) => this.known.add(pair));
    const climbed: number[] = [];
    let rarest: number | undefined;
    for (const [index, pair] of fresh.entries()) {
      const [address, value] = [pair >> 8, pair & 0xff];
      const rise = value - highest[address];
      // A byte's first value may be a constant's.
      if (++valueCounts[address] === 2) this.changingBytes[Math.floor(address / BLOCK_BYTES)]++;
      if (rise > 0) highest[address] = value;
      const around = fresh[index + CROWD / 2] - fresh[index - CROWD / 2];
      if (around >> 8 < 2 * CROWD && !Number.isNaN(around)) continue;
      if (rise > 0 && rise <= MAX_CLIMB) {
        this.climbs[address]++;
        climbed.push(address);
      }
      if (rarest === undefined || this.rarityOf(address) > this.rarityOf(rarest)) rarest = address;
    }
    return { rarest, climbed };
  }
}
