import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import { recordPlay, repeatIn } from "./support/replay_in_browser.js";
import { ROOT } from "./support/server.js";

const game = (name: string) => join(ROOT, "tests/server/predict", name, "game.toml");
const transcripts = await Promise.all([
  recordPlay(game("course"), 10_000, 150),
  recordPlay(game("numbers"), 400, 150),
]);

// The browser's core sends the very packets that the native one did, so the server's are the very
// ones that it would have been sent.
for (const browser of ["Chromium", "Firefox"] as const) {
  test(`${browser} predicts a scripted course, and all of math and string, to the bit`, async () => {
    const [course, numbers] = await repeatIn(browser, transcripts);
    assert.ok(course && numbers);
    for (const { firstDifference, isScriptRunning } of [course, numbers]) {
      assert.deepEqual([firstDifference, isScriptRunning], ["", true]);
    }
    assert.equal(course.corrections, 0);
    assert.ok(course.snapshots >= 10_000 && course.messages > 1000, JSON.stringify(course));
    assert.ok(numbers.distinctHashes >= 400, JSON.stringify(numbers));
  });
}
