import assert from "node:assert/strict";
import { test, type TestContext } from "node:test";
import { setImmediate as settle } from "node:timers/promises";

import { Lobby, type Seat, SidestepError } from "../src/index.js";
import { Reconnector } from "../src/net/reconnector.js";
import { sleep, withTimeout } from "../src/net/timeout.js";

const STEP_MS = 50;
const NEVER = new Promise<never>(() => undefined);

/** Returns a function that runs the fake clock until a promise settles, and gives its outcome. */
function fakeClock(t: TestContext) {
  let now = 0;
  let timers: { due: number; call: () => void }[] = [];
  t.mock.method(performance, "now", () => now);
  t.mock.method(globalThis, "setTimeout", (call: () => void, ms = 0) => {
    return timers[timers.push({ due: now + ms, call }) - 1];
  });
  t.mock.method(globalThis, "clearTimeout", (timer: unknown) => {
    timers = timers.filter((it) => it !== timer);
  });
  return async <Value>(promise: Promise<Value>): Promise<Value> => {
    const over = promise.then(Boolean, Boolean).then(() => true);
    while (!(await Promise.race([over, settle(false)]))) {
      assert.ok((now += STEP_MS) < 1_000_000, "it never ends");
      const due = timers.filter((it) => it.due <= now);
      timers = timers.filter((it) => it.due > now);
      for (const { call } of due) call();
    }
    return promise;
  };
}

/** Each step of it is one `request`. */
function reconnectorOver(request: () => Promise<void>): Reconnector {
  const steps = {
    ping: request,
    renew: () => request().then(() => ({}) as Seat),
    take: (_: Seat, timeoutMs: number) => withTimeout(timeoutMs, undefined, request),
  };
  return new Reconnector(steps, new AbortController().signal);
}

const OUTAGES = {
  swallows: () => NEVER,
  refuses: () => Promise.reject(new SidestepError("unreachable", "")),
};

for (const [name, outage] of Object.entries(OUTAGES)) {
  test(`it is back within 3 s of a network that ${name}, whenever that ends`, async (t) => {
    const run = fakeClock(t);
    // The outage may begin after any step of the first attempt.
    for (const spared of [0, 1, 2]) {
      for (let outageMs = 250; outageMs < 28_000; outageMs += 1850) {
        const end = performance.now() + outageMs;
        let requests = 0;
        const request = () =>
          requests++ < spared || performance.now() >= end ? sleep(STEP_MS * 2) : outage();
        await run(reconnectorOver(request).run(30));
        const lateMs = performance.now() - end;
        assert.ok(lateMs <= 3000, `${lateMs} ms after an outage of ${outageMs} at step ${spared}`);
      }
    }
  });

  test(`it gives up in its time on a network that ${name}`, async (t) => {
    const run = fakeClock(t);
    await assert.rejects(run(reconnectorOver(outage).run(30)), { code: "unreachable" });
    assert.ok(performance.now() >= 30_000 && performance.now() <= 32_000);
  });
}

test("a way that is only slow is waited for", async (t) => {
  const run = fakeClock(t);
  await run(reconnectorOver(() => sleep(3500)).run(30));
  assert.ok(performance.now() < 30_000);
});

test("a first connection is in within 3 s of the end of a hang", async (t) => {
  const run = fakeClock(t);
  for (let outageMs = 250; outageMs < 14_000; outageMs += 850) {
    const end = performance.now() + outageMs;
    const request = () => (performance.now() >= end ? sleep(STEP_MS * 2) : NEVER);
    await run(reconnectorOver(request).begin({} as Seat, 30));
    assert.ok(performance.now() - end <= 3000, `after an outage of ${outageMs} ms`);
  }
});

test("a first connection waits for a slow way, and for a map that is slow to start", async (t) => {
  const run = fakeClock(t);
  await run(reconnectorOver(() => sleep(3500)).begin({} as Seat, 30));
  await run(reconnectorOver(() => sleep(3500)).begin({} as Seat, 0));

  t.mock.method(globalThis, "fetch", () => sleep(5000).then(() => new Response("map")));
  const lobby = new Lobby("http://127.0.0.1");
  const steps = {
    ping: () => sleep(0),
    renew: () => Promise.resolve({} as Seat),
    take: async (_: Seat, silenceMs: number) => void (await lobby.map("slow", { silenceMs })),
  };
  await run(new Reconnector(steps, new AbortController().signal).begin({} as Seat, 30));
});

test("only a request of its own that went astray excuses being displaced, once and not for ever", async (t) => {
  const run = fakeClock(t);
  const displaced = new SidestepError("displaced", "");
  let requests = 0;
  const reconnector = reconnectorOver(() => (++requests % 5 === 2 ? NEVER : sleep(0)));
  assert.equal(reconnector.shouldRetry(displaced), false);
  await run(reconnector.run(30));
  assert.deepEqual(
    [reconnector.shouldRetry(displaced), reconnector.shouldRetry(displaced)],
    [true, false],
  );
  await run(reconnector.run(30).then(() => sleep(61_000)));
  assert.equal(reconnector.shouldRetry(displaced), false);
});

test("a request fails when it falls silent, and not because it is long", async (t) => {
  const run = fakeClock(t);
  const dripping = (gapMs: number) => {
    let left = 10;
    const pull = async (stream: ReadableStreamDefaultController) => {
      await sleep(gapMs);
      if (left-- > 0) stream.enqueue(Uint8Array.of(left));
      else stream.close();
    };
    return Promise.resolve(new Response(new ReadableStream({ pull })));
  };
  const gaps = [5000, 11_000];
  t.mock.method(globalThis, "fetch", () => dripping(gaps.shift() ?? 0));
  const lobby = new Lobby("http://127.0.0.1");
  assert.equal((await run(lobby.map("slow"))).length, 10);
  await assert.rejects(run(lobby.map("stuck")), { code: "unreachable" });
});
