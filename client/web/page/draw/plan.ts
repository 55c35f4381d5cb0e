import type { Level, Sectors, World } from "../../src/index.js";
import { clamp } from "./geometry.js";
import { type Pen, stroke } from "./pen.js";
import type { Projection } from "./projection.js";
import { stopsSight } from "./sight.js";
import { findBushes } from "./top_down/bushes.js";

/** A larger level is sampled. */
const MOST_CELLS_ACROSS = 200;
/** Red, green, blue and alpha. */
const INKS = {
  wall: [154, 165, 192, 255],
  obstacle: [74, 134, 178, 255],
  bush: [62, 128, 78, 255],
};

/** Paler the higher it is. */
function groundInk(floorHeight = 0): number[] {
  return [255, 255, 255, clamp(22 + floorHeight, 6, 140)];
}

function blankImage(width: number, height: number) {
  const image = Object.assign(document.createElement("canvas"), { width, height });
  return { image, pen: image.getContext("2d") };
}

/** A picture of a level's walls, with `scale` of its pixels for each of the projection's. */
export function drawPlan(level: Level, world: World, projection: Projection, scale: number) {
  const { x, y, width, height } = projection.around(level.bounds);
  const { image, pen } = blankImage(Math.ceil(width * scale), Math.ceil(height * scale));
  if (!pen) return image;
  pen.setTransform(scale, 0, 0, scale, -x * scale, -y * scale);
  projection.lay(pen, 0, () => {
    if (level.sectors) drawWalls(pen, level.sectors, 2 / scale);
    else drawCells(pen, level, world);
  });
  return image;
}

function drawWalls(pen: Pen, { lines }: Sectors, width: number): void {
  const walls = lines
    .filter(({ back }) => back === undefined)
    .map(({ x1, y1, x2, y2 }) => `M${x1} ${y1}L${x2} ${y2}`);
  stroke(pen, walls.join(""), `rgb(${INKS.wall.slice(0, 3).join(" ")})`, width);
}

function drawCells(onto: Pen, level: Level, { areas }: World): void {
  const { cells, bounds } = level;
  const [width, height] = [cells.width, cells.height].map((it) => Math.min(it, MOST_CELLS_ACROSS));
  if (!width || !height) return;
  const isBush = findBushes(level, areas);
  const pixels = new ImageData(width, height);
  for (let at = 0; at < width * height; ++at) {
    const column = cells.x + Math.floor(((at % width) * cells.width) / width);
    const row = cells.y + Math.floor((Math.floor(at / width) * cells.height) / height);
    const kind = level.kindAt({ column, row });
    const solid = stopsSight(kind) ? INKS.wall : INKS.obstacle;
    const open = isBush({ column, row }) ? INKS.bush : groundInk(kind?.floorHeight);
    pixels.data.set(kind?.solid ? solid : open, at * 4);
  }
  const { image, pen } = blankImage(width, height);
  pen?.putImageData(pixels, 0, 0);
  onto.imageSmoothingEnabled = false;
  onto.drawImage(image, bounds.x, bounds.y, bounds.width, bounds.height);
}
