import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { test, type TestContext } from "node:test";

import { Client } from "../src/index.js";
import { join } from "./support/clients.js";
import { eventually } from "./support/server.js";
import { serveWithStore } from "./support/travel.js";

const JWT_SECRET = "a secret of the tests, which is long enough";

const coinsOf = (client: Client) => eventually("it has a purse", () => client.state.private.coins);

async function earn(client: Client): Promise<void> {
  const before = await coinsOf(client);
  client.send("earn");
  await eventually("it has earned", () => client.state.private.coins !== before);
}

function jwtFor(sub: string): string {
  const part = (it: object) => Buffer.from(JSON.stringify(it)).toString("base64url");
  const signed = `${part({ alg: "HS256" })}.${part({ sub, exp: Math.floor(Date.now() / 1000) + 3600 })}`;
  return `${signed}.${createHmac("sha256", JWT_SECRET).update(signed).digest("base64url")}`;
}

/** Gives Node a page's storage, until the test ends. */
function storeIn(t: TestContext, items: Map<string, string>): void {
  const localStorage = {
    getItem: (key: string) => items.get(key) ?? null,
    setItem: (key: string, value: string) => items.set(key, value),
  };
  Object.assign(globalThis, { window: { localStorage } });
  t.after(() => Reflect.deleteProperty(globalThis, "window"));
}

test("clients at once are separate players, and each is the same guest next time", async (t) => {
  const { url } = await serveWithStore(t);
  const ada = await join(t, url);
  await earn(ada);
  const bob = await join(t, url);
  assert.equal(await coinsOf(bob), 0);
  assert.equal(ada.status, "connected");
  for (const client of [ada, bob]) client.leave();

  const again = await Promise.all([join(t, url), join(t, url), join(t, url)]);
  assert.deepEqual(await Promise.all(again.map(coinsOf)), [1, 0, 0]);
  assert.equal(again[1].seat.user_id, bob.seat.user_id);
  assert.equal(new Set(again.map(({ seat }) => seat.user_id)).size, 3);
});

test("a client that resumes keeps its guest from the next join", async (t) => {
  const { url } = await serveWithStore(t);
  let ada = await join(t, url);
  const resumes = [
    () => join(t, url, { resume: ada.seat.resume }),
    () => Client.resume(url, ada.seat),
  ];
  for (const resume of resumes) {
    ada.drop();
    ada = await resume();
    assert.notEqual((await join(t, url)).seat.user_id, ada.seat.user_id);
  }
  ada.leave();
});

test("a game may give its own guest, or keep none", async (t) => {
  const { url } = await serveWithStore(t);
  const unkept = await join(t, url, {}, { keepGuest: false });
  await earn(unkept);
  const ended = unkept.next("end");
  const given = await join(t, url, { guest: unkept.seat.guest });
  assert.equal(await coinsOf(given), 1);
  assert.equal((await ended).code, "displaced");
  given.leave();
  assert.equal(await coinsOf(await join(t, url)), 0);
  await assert.rejects(Client.join(url, { guest: "nonsense" }), { code: "bad_request" });
});

test("a stored guest is dropped if it is malformed, and for no other refusal", async (t) => {
  const { url } = await serveWithStore(t);
  const key = `sidestep:guests:${url}/`;
  const items = new Map<string, string>();
  storeIn(t, items);
  for (const damage of ['["nonsense", 7]', "{"]) {
    items.set(key, damage);
    const client = await join(t, url);
    client.leave();
    await assert.rejects(Client.join(url, { name: "x".repeat(99) }), { code: "bad_request" });
    assert.deepEqual([...items], [[key, JSON.stringify([client.seat.guest])]]);
  }
});

test("a token joins as its account, which inherits the guest's save", async (t) => {
  const { url } = await serveWithStore(t, { SIDESTEP_AUTH_JWT_SECRET: JWT_SECRET });
  const guest = await join(t, url);
  await earn(guest);
  guest.leave();
  const account = await join(t, url, {}, { token: jwtFor("ada") });
  assert.deepEqual([account.seat.user_id, await coinsOf(account)], ["ada", 1]);
  for (const token of [`${jwtFor("ada")}x`, "a\nb"])
    await assert.rejects(Client.join(url, {}, { token }), { code: "invalid_token" });
});
