// An expression is compiled once into closures over a `GameView`, so that checking it after every frame costs little.
import { SCREEN_HEIGHT, SCREEN_WIDTH } from "../../../core/screen.ts";
import { InputError } from "../../board/errors.ts";
import { quote, suggest } from "../../board/wording.ts";
import type { Names } from "./names.ts";
import { BINARY_OPERATORS, numberOf, ORDERINGS, UNARY_OPERATORS } from "./operators.ts";
import { FACTS, formatSyntax, nodesOf, parseExpression, partsOf, type Syntax } from "./syntax.ts";
import { Absent, formatValue, isStructure, isTrue, pastTheEnd, Unreadable, type Value } from "./values.ts";

/** All that an expression can see of a game, as it is after its latest frame. */
export interface GameView {
  readonly names: Names;
  readonly $frame: number;
  readonly $frameMs: number;
  readonly $still: number;
  readonly $sound: boolean;
  pixel(x: number, y: number): number;
  saved(block: number): Value;
  /** These two give a test to repeat, since most of their work is done once. */
  shows(snapshot: string): () => boolean;
  printed(text: string): () => boolean;
}

type Reader = () => Value;

/** What each gives when its left side is less, equal and greater. */
const COMPARISONS: Record<string, boolean[] | undefined> = Object.fromEntries(
  ["==", "!=", ...ORDERINGS].map((operator) => [
    operator,
    [-1, 0, 1].map((left) => BINARY_OPERATORS[operator](left, 0) === true),
  ]),
);

const FACT_READERS: Record<(typeof FACTS)[number], (view: GameView) => Reader> = {
  $frame: (view) => () => view.$frame,
  $frameMs: (view) => () => view.$frameMs,
  $still: (view) => () => view.$still,
  $sound: (view) => () => view.$sound,
};

/** With more names than this and none that is near, a message does not list them. */
const MAX_LISTED_NAMES = 12;

/** An expression about one game. A mistake in it is an `InputError`, thrown as soon as it can be known. */
export class Expression {
  private readonly readQuickly: Reader;
  private readonly syntax: Syntax;
  private readonly names = new Set<string>();

  constructor(
    readonly text: string,
    private readonly view: GameView,
  ) {
    this.syntax = parseExpression(text);
    this.readQuickly = this.compile(this.syntax, false);
    if (!view.names.hasFixedTypes) return;
    for (const node of nodesOf(this.syntax)) if (node.kind === "member") this.compile(node)();
  }

  read(): Value {
    try {
      return this.readQuickly();
    } catch (error) {
      if (error instanceof Unreadable) return this.compile(this.syntax)();
      throw error;
    }
  }

  /** False too if it needs a value that is not there. */
  holds(): boolean {
    const value = this.read();
    return value === true || (!(value instanceof Absent) && isTrue(value));
  }

  uses(name: string): boolean {
    return this.names.has(name);
  }

  /** The value, as a message or the player shows it. */
  format(): string {
    return this.formatNode(this.syntax);
  }

  /** A line for each value in it, such as "hero.x is 31". */
  explain(): string[] {
    const terms = new Map(termsOf(this.syntax).map((term) => [formatSyntax(term), term]));
    // In `boss && boss.hp > 0`, the member says all that matters of the object.
    const hasPart = (name: string): boolean => [...terms.keys()].some((other) => other.startsWith(`${name}.`));
    const lines = [...terms].flatMap(([name, term]) => {
      if (hasPart(name)) return [];
      try {
        const shown = this.formatNode(term);
        // An enum's own values need no telling.
        return shown.startsWith(`${name.split(/\.|::/).at(-1)} (`) ? [] : `${name} is ${shown}`;
      } catch (error) {
        // A term that a condition guards may not exist now.
        if (error instanceof InputError) return [];
        throw error;
      }
    });
    const whole = this.read();
    return whole instanceof Absent && !lines.join().includes(whole.reason) ? [...lines, whole.reason] : lines;
  }

  private formatNode(node: Syntax): string {
    const value = this.compile(node)();
    const isNamed = typeof value === "number" && (node.kind === "name" || node.kind === "member");
    const label = isNamed ? this.view.names.labelOf?.(node.name, value) : undefined;
    if (label) return `${label} (${value})`;
    return node.kind === "pixel" && typeof value === "number"
      ? `0x${value.toString(16).padStart(4, "0")}`
      : formatValue(value);
  }

  /** `isCareful` makes each node put its own text in front of a complaint, which is too slow for every frame. */
  private compile(node: Syntax, isCareful: boolean = true): Reader {
    const read = this.readerOf(
      node,
      partsOf(node).map((part) => this.compile(part, isCareful)),
    );
    return isCareful ? naming(node, read) : read;
  }

  private readerOf(node: Syntax, [first, second, third]: Reader[]): Reader {
    const { view } = this;
    switch (node.kind) {
      case "literal":
        return constant(node.value);
      case "name":
        return this.findName(node.name);
      case "member":
        return () => select(node.object, first(), node.name, false);
      case "index":
        return () => selectItem(node.object, first(), second());
      case "pixel":
        return () => pixelAt(view, first(), second());
      case "saved":
        return () => savedIn(view, first());
      case "shows":
      case "printed":
        return view[node.kind](node.text);
      case "unary":
        return unary(node.operator, first);
      case "binary":
        if (node.operator === "&&" || node.operator === "||") return logical(node.operator === "||", first, second);
        return comparison(node, first) ?? binary(node.operator, first, second);
      case "conditional":
        return () => {
          const test = first();
          return test instanceof Absent ? test : isTrue(test) ? second() : third();
        };
    }
  }

  private findName(name: string): Reader {
    const { view } = this;
    this.names.add(name);
    const fact = FACTS.find((known) => known === name);
    const read = fact ? FACT_READERS[fact](view) : view.names.find(name);
    if (read) return read;
    const isFact = name.startsWith("$");
    const advice = nearest(name, isFact ? FACTS : [...view.names.list(), ...FACTS]);
    const hint = isFact || advice.startsWith("Did") ? "" : view.names.hint;
    throw new InputError(`unknown name ${quote(name)}. ${[hint, advice].join(" ").trim()}`);
  }
}

/** The names, members and calls in an expression, with those in its indices. */
function termsOf(node: Syntax): Syntax[] {
  const inside = (path: Syntax): Syntax[] => {
    if (path.kind === "member") return inside(path.object);
    return path.kind === "index" ? [...inside(path.object), ...termsOf(path.index)] : partsOf(path).flatMap(termsOf);
  };
  return ["literal", "unary", "binary", "conditional"].includes(node.kind) ? inside(node) : [node, ...inside(node)];
}

function nearest(word: string, choices: readonly string[]): string {
  // `score` for `Game::score` is near in meaning, though not in spelling.
  const qualified = choices.filter((choice) => choice.endsWith(`::${word}`)).map((choice) => `"${choice}"`);
  if (qualified.length > 0) return `Did you mean ${qualified.slice(0, MAX_LISTED_NAMES).join(" or ")}?`;
  const advice = suggest(word, choices);
  return advice.startsWith("Did") || (choices.length > 0 && choices.length <= MAX_LISTED_NAMES) ? advice : "";
}

/** Puts the node's own text in front of the complaint of whatever it could not read. */
function naming(node: Syntax, read: Reader): Reader {
  return () => {
    try {
      return read();
    } catch (error) {
      throw error instanceof Unreadable ? new InputError(`${formatSyntax(node)} ${error.message}`) : error;
    }
  };
}

function select(path: Syntax, object: Value, key: string | number, isItem: boolean): Value {
  if (object instanceof Absent) return object;
  if (object === null) return new Absent(`${formatSyntax(path)} is null`);
  if (typeof object === "string") {
    if (key === "length") return object.length;
    if (typeof key === "number") return object[key] ?? pastTheEnd(key, object.length);
  }
  const found = isStructure(object) ? (isItem ? object.item(key) : object.member(key as string)) : undefined;
  if (found !== undefined) return found;
  const names = isStructure(object) ? object.memberNames() : [];
  const advice = names.length > 0 ? nearest(String(key), names) : `It is ${formatValue(object)}.`;
  throw new InputError(
    `${formatSyntax(path)} has no ${isItem ? "item" : "member"} ${formatValue(key)}. ${advice}`.trim(),
  );
}

function selectItem(path: Syntax, object: Value, index: Value): Value {
  const key = typeof index === "string" ? index : wholeNumber(index);
  return key instanceof Absent ? key : select(path, object, key, true);
}

/** Drops the fraction, as C's division would have. */
function wholeNumber(value: Value): number | Absent {
  if (value instanceof Absent) return value;
  if (value === null) return new Absent("an index is null");
  const number = numberOf(value);
  if (number === undefined) throw new Unreadable(`needs a number, and ${formatValue(value)} is not one.`);
  return Math.trunc(number) + 0;
}

function pixelAt(view: GameView, across: Value, down: Value): Value {
  const x = wholeNumber(across);
  const y = wholeNumber(down);
  if (x instanceof Absent) return x;
  if (y instanceof Absent) return y;
  if (x >= 0 && x < SCREEN_WIDTH && y >= 0 && y < SCREEN_HEIGHT) return view.pixel(x, y);
  return new Absent(`(${x}, ${y}) is off the ${SCREEN_WIDTH}x${SCREEN_HEIGHT} screen`);
}

function savedIn(view: GameView, value: Value): Value {
  const block = wholeNumber(value);
  if (block instanceof Absent) return block;
  return block >= 0 ? view.saved(block) : new Absent(`there is no block ${block}`);
}

function constant(value: Value): Reader {
  return () => value;
}

/** Most rules compare something with a number, so that has a short way round the table of operators. */
function comparison({ operator, right }: Syntax & { kind: "binary" }, readLeft: Reader): Reader | undefined {
  const outcomes = COMPARISONS[operator];
  if (!outcomes || right.kind !== "literal" || typeof right.value !== "number") return undefined;
  const limit = right.value;
  const [less, equal, greater] = outcomes;
  return () => {
    const left = readLeft();
    if (typeof left === "number" && !Number.isNaN(left)) return left < limit ? less : left > limit ? greater : equal;
    return left instanceof Absent ? left : BINARY_OPERATORS[operator](left, limit);
  };
}

function unary(operator: string, operand: Reader): Reader {
  const calculate = UNARY_OPERATORS[operator];
  return () => {
    const value = operand();
    return value instanceof Absent ? value : calculate(value);
  };
}

function binary(operator: string, readLeft: Reader, readRight: Reader): Reader {
  const calculate = BINARY_OPERATORS[operator];
  return () => {
    const left = readLeft();
    const right = readRight();
    return left instanceof Absent ? left : right instanceof Absent ? right : calculate(left, right);
  };
}

/** `decisive` is the truth of one side that settles the whole, even if the other side is not there. */
function logical(decisive: boolean, readLeft: Reader, readRight: Reader): Reader {
  return () => {
    const left = readLeft();
    if (!(left instanceof Absent) && isTrue(left) === decisive) return decisive;
    const right = readRight();
    if (right instanceof Absent) return right;
    return isTrue(right) === decisive ? decisive : left instanceof Absent ? left : !decisive;
  };
}
