import { type Profiler, Session } from "node:inspector/promises";
import { CART_URL } from "../../cart/source-location.ts";
import { type ProfiledFunction, ROOT } from "../../formats/call-tree.ts";
import { FrameProfile } from "../../formats/frame-profile.ts";
import type { CartSources } from "./cart-sources.ts";

const SAMPLE_MICROSECONDS = 100;
/** All that is not the cart's own code, or called by it. */
const EMULATOR: ProfiledFunction = { name: "(emulator)" };

/** Samples a cart's JavaScript with V8's profiler, so its times are this computer's, in microseconds. */
export class CartProfiler {
  readonly profile = new FrameProfile(1);
  private readonly session = new Session();
  private readonly frameEnds: [frame: number, microseconds: number][] = [];
  private readonly functions = new Map<string, ProfiledFunction>();

  constructor(private readonly sources: CartSources) {}

  async start(): Promise<void> {
    const { session } = this;
    session.connect();
    await session.post("Profiler.enable");
    await session.post("Profiler.setSamplingInterval", { interval: SAMPLE_MICROSECONDS });
    await session.post("Profiler.start");
  }

  endFrame(frame: number): void {
    this.frameEnds.push([frame, now()]);
  }

  async stop(): Promise<void> {
    const stopTime = now();
    const {
      nodes,
      samples = [],
      timeDeltas = [],
      startTime,
      endTime,
    } = (await this.session.post("Profiler.stop")).profile;
    this.session.disconnect();
    const placed = this.placeNodes(nodes);
    const times = new Float64Array(this.profile.tree.size);
    // V8's clock starts elsewhere than ours, but the two agree on when the profile ended.
    let time = startTime + stopTime - endTime + (timeDeltas[0] ?? 0);
    let sample = 0;
    for (const [frame, end] of this.frameEnds) {
      for (; sample < samples.length && time < end; sample++) {
        const length = timeDeltas[sample + 1] ?? 0;
        times[placed.get(samples[sample]) ?? ROOT] += Math.max(length, 0);
        time += length;
      }
      this.profile.addFrame(frame, times);
      times.fill(0);
    }
  }

  /** Of the emulator's functions, only those that the cart calls itself are kept. */
  private placeNodes(nodes: readonly Profiler.ProfileNode[]): Map<number, number> {
    const { tree } = this.profile;
    const byId = new Map(nodes.map((node) => [node.id, node]));
    const placed = new Map<number, number>();
    const waiting = [{ node: nodes[0], caller: ROOT, isCalledByCart: false }];
    for (const { node, caller, isCalledByCart } of waiting) {
      const isCart = node.callFrame.url === CART_URL;
      const own = isCart || isCalledByCart ? tree.child(caller, this.functionOf(node.callFrame)) : caller;
      placed.set(node.id, own === ROOT ? tree.child(ROOT, EMULATOR) : own);
      if (isCart) this.addLineHits(own, node.positionTicks ?? []);
      for (const id of node.children ?? [])
        waiting.push({ node: byId.get(id) ?? node, caller: own, isCalledByCart: isCart });
    }
    return placed;
  }

  private functionOf({
    functionName,
    url,
    lineNumber,
    columnNumber,
  }: Profiler.ProfileNode["callFrame"]): ProfiledFunction {
    const place = url === CART_URL ? this.sources.placeAt(lineNumber + 1, columnNumber) : undefined;
    const name = `${url === CART_URL ? "" : "gbmeta's "}${functionName || "(anonymous)"}`;
    const key = `${name} ${url}:${lineNumber}:${columnNumber}`;
    const known =
      this.functions.get(key) ?? (place ? { name, file: place.path, line: place.line, isOwn: true } : { name });
    this.functions.set(key, known);
    return known;
  }

  private addLineHits(node: number, ticks: readonly Profiler.PositionTickInfo[]): void {
    const { lineHits, tree } = this.profile;
    for (const { line, ticks: count } of ticks) {
      const place = this.sources.placeAt(line, Number.MAX_SAFE_INTEGER);
      if (!place || place.path !== tree.functions[node].file) continue;
      const hits = lineHits.get(node) ?? new Map<number, number>();
      lineHits.set(node, hits.set(place.line, (hits.get(place.line) ?? 0) + count));
    }
  }
}

function now(): number {
  return performance.now() * 1000;
}
