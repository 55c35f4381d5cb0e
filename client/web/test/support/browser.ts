import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import type { TestContext } from "node:test";

import {
  type Browser,
  type BrowserContext,
  type BrowserContextOptions,
  chromium,
  type Page,
} from "playwright-core";

import { PATIENCE_MS } from "./server.js";

const VIEWPORT = { width: 560, height: 420 };

function launchOptions() {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((it) => join(it, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));
  assert.ok(executablePath, "put chromium on PATH, or its path in CHROMIUM");
  return { executablePath, args: ["--disable-gpu", "--disable-quic"] };
}

export function launch(): Promise<Browser> {
  return chromium.launch(launchOptions());
}

/** A browser that keeps its storage in that folder. To close it ends its process. */
export async function launchWithProfile(
  test: TestContext,
  folder: string,
): Promise<BrowserContext> {
  const context = await chromium.launchPersistentContext(folder, launchOptions());
  test.after(() => context.close());
  return context;
}

export const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };
export const SIDEWAYS = { ...PHONE, viewport: { width: 640, height: 340 } };

/** Fails the test if the page throws, breaks its own policy, or asks another origin for anything. */
export async function open(
  test: TestContext,
  browser: Browser,
  url: string,
  options: BrowserContextOptions = {},
): Promise<Page> {
  return watch(test, await browser.newPage({ viewport: VIEWPORT, ...options }), url);
}

/** The same, in a new tab beside that browser's others. */
export async function visit(test: TestContext, tabs: BrowserContext, url: string): Promise<Page> {
  const page = await tabs.newPage();
  await page.setViewportSize(VIEWPORT);
  return watch(test, page, url);
}

async function watch(test: TestContext, page: Page, url: string): Promise<Page> {
  page.setDefaultTimeout(PATIENCE_MS);
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
  page.on("console", (message) => {
    if (/Content.Security.Policy|Trusted/i.test(message.text())) faults.push(message.text());
  });
  page.on("request", (request) => {
    if (new URL(request.url()).origin !== new URL(url).origin) faults.push(request.url());
  });
  test.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  return page;
}

/** Waits until the page is playing, and returns its own entity's id. */
export async function ownId(page: Page): Promise<number> {
  const found = await page.waitForFunction(() => window.sidestep?.frame.self?.id);
  return (await found.jsonValue()) ?? 0;
}

/** Waits until the server has the entity there, and the page draws it there. */
export async function seenAt(page: Page, id: number, x: number, y: number): Promise<void> {
  await page.waitForFunction(
    (wanted) => {
      const told = window.sidestep?.client.entities.get(wanted.id);
      const drawn = window.sidestep?.frame.entities.find(({ id }) => id === wanted.id);
      return [told, drawn].every((it) => it?.x === wanted.x && it.y === wanted.y);
    },
    { id, x, y },
  );
}

/** Holds the keys until the player has come to rest at that place. */
export async function walk(page: Page, keys: string[], x: number, y: number): Promise<void> {
  const id = await ownId(page);
  // Together, or on a slow machine the first would walk far on its own.
  await Promise.all(keys.map((key) => page.keyboard.down(key)));
  await seenAt(page, id, x, y);
  for (const key of keys) await page.keyboard.up(key);
}

/** The middle of the canvas's pixels that are exactly this colour, given as "#rrggbb", and their count. */
export function middleOfColour(
  page: Page,
  colour: string,
  selector = "#world",
): Promise<{ x: number; y: number; count: number }> {
  return page.evaluate(
    ([rgb, wanted]) => {
      const canvas = document.querySelector<HTMLCanvasElement>(wanted);
      const image = canvas?.getContext("2d")?.getImageData(0, 0, canvas.width, canvas.height);
      if (!image) throw new Error("there is no canvas");
      const pixels = new DataView(image.data.buffer);
      let [x, y, count] = [0, 0, 0];
      for (let at = 0; at < image.width * image.height; ++at) {
        if (pixels.getUint32(at * 4) >>> 8 !== rgb) continue;
        [x, y, count] = [x + (at % image.width), y + Math.floor(at / image.width), count + 1];
      }
      return { x: x / count, y: y / count, count };
    },
    [parseInt(colour.slice(1), 16), selector] as const,
  );
}
