import type { Body } from "./body.ts";
import type { Choices } from "./choices.ts";
import type { Glue } from "./glue.ts";
import type { Layout, Space } from "./layout.ts";
import type { ModelSource } from "./model-source.ts";
import type { ObjectGraph } from "./object-graph.ts";
import type { Unsupported, Value } from "./values.ts";

/** What is to be compiled. */
export interface Model {
  readonly source: ModelSource;
  /** Newly made. Every other that the result is linked to must be wired alike. */
  readonly root: object;
  /** The functions to export. They take and give 32-bit integers. */
  readonly entries: Readonly<Record<string, (...args: never[]) => unknown>>;
  /** Whether an object's methods and closures are to be compiled, where they can be. */
  isBusy(owner: object): boolean;
  /** The few objects that get code of their own, wherever they are among the things that a call may be given. */
  readonly favourites: ReadonlySet<unknown>;
  /** The names of the properties that hold a WebAssembly function from an i32 to an i32, or nothing. */
  readonly generatedFunctions: readonly string[];
  /** The memory that the root's typed arrays may lie in already. */
  readonly buffer: ArrayBuffer;
  /** Its free parts. The fields go in the first, which is quicker to reach if it is low. */
  readonly fieldSpace: Space;
  readonly arraySpace: Space;
}

/** What each pass over the model leaves for the next. The last pass is one that learns nothing. */
export class Lessons {
  hasNews = false;
  /** The fields that get fractions, by their owner's kind and their name. */
  readonly doubles = new Map<string, true>();
  /** These three go by the signature of a call. */
  readonly notInlined = new Map<string, true>();
  readonly unsupported = new Map<string, Unsupported>();
  readonly results = new Map<string, Value>();

  learn<Fact>(facts: Map<string, Fact>, key: string, fact: Fact): void {
    facts.set(key, fact);
    this.hasNews = true;
  }
}

/** One pass over the model. */
export interface Pass {
  readonly model: Model;
  /** What the root can reach, and what the source's top level can. All models share the latter, so it never changes. */
  readonly graph: ObjectGraph;
  readonly shared: ObjectGraph;
  readonly lessons: Lessons;
  readonly layout: Layout;
  readonly choices: Choices;
  readonly glue: Glue;
}

/** A pass, at the function that it is writing. */
export interface Context extends Pass {
  readonly body: Body;
}
