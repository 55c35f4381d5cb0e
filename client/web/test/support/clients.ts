import type { TestContext } from "node:test";

import { Client, type ClientEvents } from "../../src/index.js";
import { eventually } from "./server.js";

/** It leaves when the test ends. */
export async function join(
  t: TestContext,
  ...how: Parameters<typeof Client.join>
): Promise<Client> {
  const client = await Client.join(...how);
  t.after(() => client.leave());
  return client;
}

export function record<Name extends keyof ClientEvents>(
  client: Client,
  name: Name,
): ClientEvents[Name][] {
  const events: ClientEvents[Name][] = [];
  client.on(name, (event) => events.push(event));
  return events;
}

export async function ticks(client: Client, count: number): Promise<void> {
  const last = client.tick + count;
  await eventually(`tick ${last}`, () => client.tick >= last);
}
