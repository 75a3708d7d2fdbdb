// What has been seen, and the places that are worth going back to. There are four reasons to go back:
// - code: an instruction ran there for the first time.
// - record: a byte that mostly climbs, such as a level or the progress through a code, is at its highest there.
// - counter: the same, for one that has climbed far, such as a score or a position.
// - prospect: the last moments before it brought new pictures or new code.
import type { Random } from "../../../core/random.ts";
import { distanceOf, STATE_BYTES } from "./guide.ts";
import { KnownValues } from "./known-values.ts";
import type { News } from "./outing.ts";
import { Prospects } from "./prospects.ts";
import type { Lead, Place, Trail } from "./trail.ts";

export type Reason = "code" | "record" | "counter" | "prospect";

/** Where most bytes of a block change, it is a buffer of pixels, sound or a sector, rather than variables. */
const BLOCK_BYTES = 128;
const BUFFER_SHARE = 0.6;
/** So is a spot where, in one frame, this many bytes on each side are news, within twice that span. */
const CROWD = 6;
/** A larger step up is taken for noise. */
const MAX_CLIMB = 16;
/** From this value up, a record is a counter. */
const COUNTER_VALUE = 16;
/** What a byte holds by now is how the game starts, and no step up. */
const START_FRAMES = 1;
/** After this many visits, a record gives way to the next nearest of its byte. */
const SPENT_VISITS = 8;

interface CodeLead extends Lead {
  /** How many frames the search had played when it first came upon this code. */
  readonly effort: number;
  /** How many instructions this is the nearest place of. */
  instructions: number;
}

export interface ValueLead extends Lead {
  readonly address: number;
  readonly value: number;
}

/** What took long to find is rare, and so is what lies beyond it. */
function promiseOfCode({ effort, instructions, visits }: CodeLead): number {
  return Math.sqrt(effort * Math.sqrt(instructions)) / (1 + visits);
}

/** Of one byte's records, a nearer one comes first: it climbs at a fraction of the cost. */
function nearestUnspent(leads: ValueLead[]): ValueLead[] {
  const nearest = leads.toSorted((a, b) => a.frame - b.frame).find(({ visits }) => visits < SPENT_VISITS);
  return nearest ? [nearest] : leads;
}

export class Frontier {
  /** Where each instruction first ran, or has since run nearer to the start. That may be just past the end of a trail, in a frame that failed. */
  readonly firstRuns = new Map<number, CodeLead>();
  private readonly known = new KnownValues();
  /** By address: how many values a byte has had, the highest of them, and how many were a small step up. */
  private readonly valueCounts = new Uint8Array(STATE_BYTES);
  private readonly highest = new Uint8Array(STATE_BYTES);
  private readonly climbs = new Uint8Array(STATE_BYTES);
  /** By block: how many of its bytes have had more than one value. */
  private readonly changingBytes = new Uint8Array(STATE_BYTES / BLOCK_BYTES);
  private readonly recordVisits = new Uint32Array(STATE_BYTES);
  private readonly code: CodeLead[] = [];
  /** By address: those that no other beats in both value and distance. */
  private readonly records = new Map<number, ValueLead[]>();
  private readonly prospects = new Prospects();

  constructor(private readonly hasSaves: boolean) {}

  get codePlaces(): number {
    return this.code.length;
  }

  /** Takes in a trail's news, once `spent` frames have been played. Returns the places that it keeps. */
  learn(trail: Trail, news: readonly News[], spent: number): Place[] {
    const code: CodeLead[] = [];
    const records = new Map<number, ValueLead>();
    for (const { frame, code: instructions, values } of news) {
      const place = { trail, frame };
      const lead = this.learnCode(instructions, place, spent);
      if (frame > trail.end) continue;
      if (lead) code.push(lead);
      for (const lead of this.learnValues(values, place)) if (this.noteRecord(lead)) records.set(lead.address, lead);
    }
    this.code.push(...code);
    return [...code, ...records.values(), ...this.prospects.learn(trail, news, code, spent)];
  }

  /** Picks a place at random, by its promise and by `appeal`, and counts the visit. */
  visit(reason: Reason, random: Random, appeal: (place: Place) => number): Lead | ValueLead | undefined {
    const choose = <Kind extends Lead>(leads: readonly Kind[], promise: (lead: Kind) => number): Kind | undefined => {
      let chosen: Kind | undefined;
      let total = 0;
      for (const lead of leads) {
        const weight = promise(lead) * appeal(lead);
        total += weight;
        if (random.fraction() * total < weight) chosen = lead;
      }
      if (chosen) chosen.visits++;
      return chosen;
    };
    if (reason === "code") return choose(this.code, promiseOfCode);
    if (reason === "prospect") return choose(this.prospects.all, (lead) => this.prospects.promiseOf(lead));
    const isWanted = ({ value }: ValueLead): boolean => (value >= COUNTER_VALUE ? "counter" : "record") === reason;
    const records = [...this.records.values()].flatMap((leads) => nearestUnspent(leads.filter(isWanted)));
    const record = choose(records, (lead) => this.promiseOfRecord(lead));
    if (record) this.recordVisits[record.address]++;
    return record;
  }

  private promiseOfRecord({ address, visits }: ValueLead): number {
    const climbs = this.climbs[address];
    const isClimber = 2 * climbs >= this.valueCounts[address] && this.highest[address] < 0xff;
    if (!isClimber || this.isInBuffer(address)) return 0;
    const tries = 1 + visits;
    // One step up says little: every flag makes one.
    return Math.min(climbs, 4) / (tries * tries * tries * Math.sqrt(1 + this.recordVisits[address]));
  }

  private isInBuffer(address: number): boolean {
    return this.changingBytes[Math.floor(address / BLOCK_BYTES)] > BUFFER_SHARE * BLOCK_BYTES;
  }

  private learnCode(code: readonly number[], { trail, frame }: Place, spent: number): CodeLead | undefined {
    const { firstRuns, hasSaves } = this;
    const fresh = code.filter((instruction) => {
      const known = firstRuns.get(instruction);
      return !known || distanceOf(known.frame, hasSaves) > distanceOf(frame, hasSaves);
    });
    if (fresh.length === 0) return undefined;
    const effort = fresh.reduce(
      (most, instruction) => Math.max(most, firstRuns.get(instruction)?.effort ?? spent + frame),
      0,
    );
    const lead = { trail, frame, visits: 0, drills: 0, effort, instructions: fresh.length };
    for (const instruction of fresh) {
      const known = firstRuns.get(instruction);
      if (known) known.instructions--;
      firstRuns.set(instruction, lead);
    }
    return lead;
  }

  /** Gives a lead for each pair that is news and seems to be a variable's. They are in the order of their addresses. */
  private learnValues(pairs: readonly number[], { trail, frame }: Place): ValueLead[] {
    const { known, highest } = this;
    const distance = distanceOf(frame, this.hasSaves);
    const fresh = pairs.filter((pair) => known.isNews(pair, distance));
    return fresh.flatMap((pair, index) => {
      const [address, value] = [pair >> 8, pair & 0xff];
      // A byte's first value may be a constant's.
      if (!known.has(pair) && ++this.valueCounts[address] === 2)
        this.changingBytes[Math.floor(address / BLOCK_BYTES)]++;
      known.add(pair, distance);
      const rise = value - highest[address];
      if (rise > 0 && rise <= MAX_CLIMB && frame > START_FRAMES) this.climbs[address]++;
      highest[address] = Math.max(highest[address], value);
      const span = ((fresh[index + CROWD] ?? Infinity) - (fresh[index - CROWD] ?? -Infinity)) / 0x100;
      return span < 4 * CROWD ? [] : { trail, frame, visits: 0, drills: 0, address, value };
    });
  }

  private noteRecord(lead: ValueLead): boolean {
    const beats = (one: ValueLead, other: ValueLead): boolean =>
      one.value >= other.value && distanceOf(one.frame, this.hasSaves) <= distanceOf(other.frame, this.hasSaves);
    const rivals = this.records.get(lead.address) ?? [];
    if (this.climbs[lead.address] === 0 || rivals.some((rival) => beats(rival, lead))) return false;
    this.records.set(lead.address, [...rivals.filter((rival) => !beats(lead, rival)), lead]);
    return true;
  }
}
