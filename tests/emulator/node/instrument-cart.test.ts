import fc from "fast-check";
import { test } from "uvu";
import * as assert from "uvu/assert";
import { instrumentCart } from "../../../emulator/node/exploring/instrument-cart.ts";

/** The shape that the bundler gives a cart. */
const bundled = (body: string) =>
  `(function ({}) { return (() => { "use strict";var n=0,log=[];${body};return log; })(); })`;
const evaluate = (code: string) => new Function(`return ${code}`)();

function runAway() {
  throw new Error("ran away");
}

function run(body: string) {
  const { code, markCount, functions } = instrumentCart(bundled(body));
  const probes = { marks: new Uint8Array(markCount), turns: 1000, runAway };
  return { log: evaluate(code)(probes)({}), probes, functions };
}

const { statement } = fc.letrec((tie) => {
  const form = (text: (...parts) => string, ...parts: string[]) =>
    fc.tuple(...parts.map((part) => tie(part))).map((made) => text(...made));
  return {
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom("n++%2", "n++%3", "log.push(n)", "null"),
      form((a, b, c) => `(${a}?${b}:${c})`, "value", "value", "value"),
      form((a, b, c) => `(${a}&&${b}||${c})`, "value", "value", "value"),
      form((a) => `(()=>({a:${a}}))().a`, "value"),
    ),
    statement: fc.oneof(
      { maxDepth: 4 },
      form((a) => `log.push(${a});`, "value"),
      form((a, b) => `if(${a})${b}`, "value", "statement"),
      form((a, b, c) => `if(${a}){${b}}else ${c}`, "value", "statement", "statement"),
      form((a) => `for(let i=0;i<2;i++)${a}`, "statement"),
      form((a) => `do ${a}while(0);`, "statement"),
      form((a, b) => `(()=>{out:for(const i of[0,1]){if(${a})continue out;${b}}})();`, "value", "statement"),
      form((a, b, c) => `switch(${a}){case 0:${b}case 1:break;default:${c}}`, "value", "statement", "statement"),
    ),
  };
});

test("a rewritten program does what the original does", () => {
  const isSame = fc.property(statement, (body) => assert.equal(run(body).log, evaluate(bundled(body))({})));
  fc.assert(isSame, { seed: 1, numRuns: 300 });
});

test("it tells which functions have run, and what the variables hold", () => {
  const { probes, functions } = run("function used(){n=7}var unused=()=>n+1;class A{step(){n++}}used()");
  const named = functions.filter(({ name }) => name).map(({ name, mark }) => [name, probes.marks[mark]]);
  assert.equal(named, [
    ["used", 1],
    ["unused", 0],
    ["step", 0],
  ]);
  assert.equal(probes.readVariables().slice(0, 2), [7, []]);
});

test("an endless loop is stopped", () => {
  assert.throws(() => run("for(;;);"), /ran away/);
});

test.run();
