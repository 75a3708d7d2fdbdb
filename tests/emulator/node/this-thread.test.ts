import { test } from "uvu";
import * as assert from "uvu/assert";
import { tryOnThisThread } from "../../../emulator/node/supervision/this-thread.ts";

/** Gives the result or the error's message, and the notes that were heard. */
async function attempt(work: () => string, limitMs?: number) {
  const notes: string[] = [];
  const outcome = await tryOnThisThread<string, string, string>(
    async (job, { post, stoppably }) => {
      post(job);
      return stoppably(work);
    },
    "printed",
    { onNote: (note) => notes.push(note) },
    limitMs,
  ).catch((error) => error.message);
  return [outcome, ...notes];
}

test("a job that ends in time gives its result and its notes", async () => {
  assert.equal(await attempt(() => "done"), ["done", "printed"]);
});

test("a job that throws keeps its notes", async () => {
  assert.equal(await attempt(() => JSON.parse("{")).then((heard) => heard.slice(1)), ["printed"]);
});

test("an endless job is dropped with its notes, so that running it again repeats none", async () => {
  const spin = () => {
    for (;;);
  };
  assert.equal(await attempt(spin, 50), [undefined]);
});

test.run();
