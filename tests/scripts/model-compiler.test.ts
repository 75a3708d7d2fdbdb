// What is compiled must do as the engine does with the same source, which is the reference throughout.
import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { Random } from "../../core/random.ts";
import { linkModel } from "../../emulator/firmware/cpu/fast/compiled-model/link-model.ts";
import { compileModel } from "../../scripts/model-compiler/compile-model.ts";
import { ModelSource } from "../../scripts/model-compiler/model-source.ts";

type Entries = Record<string, (a: number, b: number) => number>;
type Root = { entries: Entries } & Record<string, unknown>;

const PAIRS = [0, 1, 2, 5, -3, 40].flatMap((a) => [0, 1, 7, -9].map((b) => [a, b]));

/** The script defines `Root`, with `entries`. Gives one root that is linked to the compiled code, and one that is not. */
async function compile(script: string, options?: object) {
  const source = new ModelSource(script);
  const create = (given?: object) => new (source.read("Root") as new (options?: object) => Root)(given);
  const [root, linked, plain] = [create(), create(options), create(options)];
  const memory = new WebAssembly.Memory({ initial: 1, maximum: 1 });
  const { code, slotCount, link } = await compileModel({
    source,
    root,
    entries: root.entries,
    isBusy: () => true,
    favourites: new Set(),
    generatedFunctions: [],
    buffer: memory.buffer,
    fieldSpace: { start: 0, end: 0x1000 },
    arraySpace: { start: 0x1000, end: 0x10000 },
  });
  const model = { code: Buffer.from(code).toString("base64"), slotCount, link: new Function(`return ${link}`)() };
  const compiled = linkModel(model, linked, memory) as Entries;
  return { compiled, linked, plain, reasons: link.match(/(?<=, \/\/ ).*/g) ?? [] };
}

/** Calls every entry in both, and returns why anything was left to JavaScript. */
async function compare(script: string, pairs = PAIRS) {
  const { compiled, linked, plain, reasons } = await compile(script);
  // JSON also makes -0 the same as 0.
  const stateOf = (root: Root) => JSON.stringify(root, (_, value) => (value === Infinity ? "never" : value));
  for (const [a, b] of pairs) {
    for (const [name, entry] of Object.entries(plain.entries)) {
      const call = `${entry} with ${a}, ${b}`;
      assert.is(compiled[name](a, b), entry(a, b) | 0, call);
      assert.is(stateOf(linked), stateOf(plain), call);
    }
  }
  return reasons;
}

function rootWith(members: string, ...bodies: string[]) {
  const entries = bodies.map((body, index) => `entry${index}: (a, b) => ${body}`);
  return `var Root = class { ${members}\n entries = { ${entries.join(",\n")} }; };`;
}

test("random arithmetic gives what JavaScript gives", async () => {
  const leaves = "a b this.whole this.fraction this.bytes[a&3] 0 1 -1 31 0.5 2147483647 4294967296".split(" ");
  const forms = [
    ..."+ - & | ^ << >> >>> && ||".split(" ").map((operator) => `(X ${operator} Y)`),
    ..."< <= > >= === !==".split(" ").map((operator) => `(X ${operator} Y ? Z : 3)`),
    ..."min max imul".split(" ").map((name) => `Math.${name}(X, Y)`),
    ..."abs floor ceil round clz32".split(" ").map((name) => `Math.${name}(X)`),
    ...["(X * 7)", "(X / 8)", "((X | 0) % ((Y & 7) + 1))", "(- X)", "(~X)", "Number(!X)", "(this.flag && X ? Y : Z)"],
  ];
  const expression = (depth: number): fc.Arbitrary<string> => {
    if (depth === 0) return fc.constantFrom(...leaves);
    const part = fc.oneof(expression(0), expression(depth - 1), expression(depth - 1));
    return fc
      .record({ form: fc.constantFrom(...forms), X: part, Y: part, Z: part })
      .map((parts) => parts.form.replace(/\b[XYZ]\b/g, (name) => parts[name as "X"]));
  };
  const bodies = fc.sample(expression(3), { seed: 1, numRuns: 250 }).map((value) => {
    return `{ this.whole = a * 1000; this.fraction = b / 4; this.flag = a < b; this.bytes[b & 3] = a;
      this.result = ${value}; return ${value}; }`;
  });
  const members = "whole = 0; fraction = -0; result = -0; flag = false; bytes = new Uint8Array(4);";
  const pairs = fc.sample(fc.tuple(fc.integer(), fc.integer()), { seed: 1, numRuns: 30 });
  assert.equal(await compare(rootWith(members, ...bodies), [...PAIRS, ...pairs]), []);
});

test("loops, switches, early exits, recursion and variables that widen are compiled", async () => {
  const members = `
    total = 0;
    steps(n) { return n <= 0 ? 0 : n + this.steps(n - 2); }`;
  const script = rootWith(
    members,
    "{ for (let i = 0; i < a; i++) { if (i === b) continue; if (i > 20) break; this.total += i; } return this.total; }",
    "{ let x = a; do x = x / 2; while (x > 1); return x * 100; }",
    "{ let i = 0; while (true) if (++i * i > a) return i--; }",
    "{ switch (a) { case 1: this.total++; case b: return 7; default: this.total--; break; case FEW + 1: this.total = 0; } }",
    "this.steps(a) - this.steps(b)",
    "{ let sum = 0; for (let i = 0; i < FEW; i++) sum = sum * 3 + (a >> i); return sum; }",
  );
  assert.equal(await compare(`var FEW = 4; ${script}`), []);
});

test("random statements have JavaScript's effects, in its order", async () => {
  const leaves = "a b x this.count this.kept this.words[a&3] this.count++ x++ 0 1 3".split(" ");
  const expressions = [
    ..."+ - & ^ >>> && ||".split(" ").map((operator) => `(E ${operator} E)`),
    ...["(E < E ? E : E)", "(!E || E === (E | 0) ? E : E)", "Math.min(E, E)", "(E / 2)", "(x += E & 31)"],
    ...["(this.kept = E & 255)", "(this.words[E & 3] ^= E)", "this.inJavaScript(E & 63)"],
    ...["(this.parts[E & 3]?.add(E & 7) ?? E)", "(this.parts[E & 3] ?? this.parts[0]).level"],
  ];
  const statements = [
    ...["S S", "if (E) { S } else { S }", "if (E && E) return E;", "{ const y = E; S x = y; }"],
    "for (let i = 0; i < (a & 3); i++) { if (E) continue; S if (E > i) break; }",
    "{ let i = 0; do { S } while (++i < 2); }",
    "switch (E & 3) { case 1: S default: S break; case b: S }",
  ];
  const random = new Random(1);
  const pick = (forms: string[]) => forms[random.below(forms.length)];
  const expression = (depth: number): string =>
    depth === 0 ? pick(leaves) : pick(expressions).replace(/\bE\b/g, () => expression(random.below(depth)));
  const statement = (depth: number): string =>
    (depth === 0 ? "E;" : pick(statements)).replace(/\b[ES]\b/g, (part) =>
      part === "E" ? expression(2) : statement(depth - 1),
    );
  const members = `
    count = 0; kept = 0; words = new Int32Array(4); parts = [new Part(), undefined, new Part(), new Part()];
    inJavaScript(x) { for (const step of [1]) this.count += step; return x + this.kept; }`;
  const part = "var Part = class { level = 1; add(x) { return x === 3 ? undefined : (this.level += x); } };";
  const bodies = Array.from({ length: 60 }, () => `{ let x = a; ${statement(2)} return x; }`);
  assert.equal([...new Set(await compare(part + rootWith(members, ...bodies)))], ["a ForOfStatement"]);
});

test("calls go to the right object, through lists, closures, getters and subclasses", async () => {
  const parts = `
    var Part = class {
      state = { level: 0 };
      constructor(onChange) { this.onChange = onChange; }
      get doubled() { return 2 * this.state.level; }
      add(amount) { this.state.level += amount; this.onChange?.(this.doubled); }
    };
    var Loud = class extends Part {
      add(amount) { super.add(10 * amount); }
    };`;
  const members = `
    heard = 0;
    parts = Array.from({ length: 24 }, (_, id) =>
      id % 5 === 2 ? undefined : new (id % 2 ? Loud : Part)(id < 6 ? (level) => { this.heard += level + id; } : undefined));`;
  const script = rootWith(
    members,
    "{ this.parts[(a + b) & 15]?.add(b); return this.heard; }",
    "{ const part = this.parts[a & 7] ?? this.parts[0]; const { state: { level } } = part; return level + part.doubled; }",
    "this.parts[a & 7] === this.parts[b & 7]",
  );
  // A listener that is absent may be set later.
  assert.equal(new Set(await compare(parts + script)), new Set(["it is not fixed"]));
});

test("typed arrays are copied and filled, and views of one buffer stay so", async () => {
  const members =
    "bytes = Uint8Array.from({ length: 16 }, (_, i) => i); wide = new Float64Array(2); halves = new Uint16Array(this.bytes.buffer);";
  const script = rootWith(
    members,
    "{ this.bytes.set(this.bytes.subarray(a & 3, 8), b & 7); }",
    "{ this.bytes.fill(a - 300, b & 3, 6); this.wide[a & 1] += b / 4; return this.bytes[a & 15]++; }",
  );
  assert.equal(await compare(script), []);
});

test("what cannot be compiled is called in JavaScript, on the same fields", async () => {
  const members = `
    count = 0;
    names = new Map();
    listener = undefined;
    note(a) { this.names.set(a, \`\${this.count++}\`); return this.names.size; }
    listen(b) { this.listener = b > 0 ? (by) => { this.count += by; } : undefined; }`;
  const script = rootWith(members, "{ this.listen(b); this.listener?.(3); return this.note(a) + this.count++; }");
  assert.is((await compare(script)).length, 3);
});

for (const [name, members, body] of [
  ["a key that is a string", "state = { left: 3, right: 4 };", 'this.state[a ? "left" : "right"]'],
  [
    "a call of what a getter gives",
    "fast = false; slow = (x) => x; quick = (x) => 2 * x; get step() { return this.fast ? this.quick : this.slow; }",
    "{ this.fast = a > 0; return this.step(b); }",
  ],
  [
    "an array that only closures hold",
    "constructor() { const queue = []; this.put = (x) => { queue.push(x); }; this.size = () => queue.length; }",
    "{ this.put(a); return this.size(); }",
  ],
  [
    "a variable that a pattern assigns",
    "constructor() { let n = 1; this.put = (x) => { ({ n = 0 } = { n: x }); }; this.get = () => n; }",
    "{ this.put(a); return this.get(); }",
  ],
  ["super in an arrow function", "size() { return 2; } inherited = () => super.size();", "this.inherited()"],
]) {
  test(`${name} gives what JavaScript gives`, async () => {
    const script = rootWith(members, body)
      .replace("class {", "class extends Base {")
      .replace("constructor() {", "$& super();");
    assert.not.equal(await compare(`var Base = class { size() { return 1; } }; ${script}`), []);
  });
}

test("an error that JavaScript throws passes through compiled code", async () => {
  const { compiled } = await compile(rootWith('fail() { throw new RangeError("no"); }', "a > 0 ? this.fail() : b"));
  assert.is(compiled.entry0(0, 5), 5);
  assert.throws(() => compiled.entry0(1, 5), /no/);
});

test("whatever would break the compiler's assumptions throws", async () => {
  const members = "whole = 0; part = { size: 4 }; bytes = new Uint8Array(4);";
  const { compiled, linked } = await compile(rootWith(members, "this.bytes[a] + this.part.size + this.whole++"));
  assert.throws(() => Object.assign(linked, { whole: 0.5 }), /whole was compiled as a whole number/);
  assert.throws(() => Object.assign(linked, { part: { size: 5 } }), TypeError);
  for (const index of [-1, 4]) assert.throws(() => compiled.entry0(index, 0), /unreachable/);
  linked.whole = 2 ** 40 + 1;
  assert.is(compiled.entry0(3, 0), 5);
  assert.is(linked.whole, 2 ** 40 + 2);
});

test("a number or a boolean cannot become undefined", async () => {
  const keys = ["whole", "fraction", "flag"];
  const bodies = keys.map((key) => `{ this.${key} = a ? undefined : this.${key}; return this.${key}; }`);
  const { compiled, linked } = await compile(rootWith("whole = 0; fraction = -0; flag = false;", ...bodies));
  for (const [index, key] of keys.entries()) {
    assert.is(compiled[`entry${index}`](0, 0), 0);
    assert.throws(() => compiled[`entry${index}`](1, 0), /unreachable/);
    assert.throws(() => Object.assign(linked, { [key]: undefined }), /was compiled as/);
  }
});

test("a constant that an option changes is refused", async () => {
  const script = rootWith("constructor({ rate = 1 } = {}) { this.rate = rate; }", "a * this.rate");
  assert.match(await compile(script, { rate: 3 }).then(() => "linked", String), "rate was compiled as the constant 1");
});

test.run();
