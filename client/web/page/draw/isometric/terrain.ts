import type { Box, Cell, Point, TileKind } from "../../../src/index.js";
import { INK, shade } from "../colours.js";
import { along, cornersOf, distance, grown, overlap } from "../geometry.js";
import { aside, fill, joined, pathOf, type Pen, polygon, polyline, stroke } from "../pen.js";
import { DEEPEST_DROP_SHADE, paintDrop } from "../raised/edges.js";
import { cellBeside } from "../tiles/grid.js";
import { materialOf, PLAIN_GROUND } from "../tiles/materials.js";
import { PATTERN_TILE } from "../tiles/patch.js";
import { type Texture, TEXTURES } from "../tiles/textures.js";
import { paintTree } from "../tiles/tree.js";
import { type Columns, type Corners, ISOMETRIC } from "./columns.js";

interface Look {
  top: string;
  side: string;
  detail?: string;
  texture?: Texture;
}

const SIDES: Record<Texture, string> = {
  tufts: "#a87a52",
  pebbles: "#c4a572",
  planks: "#b07c4a",
  slabs: "#9aa1bb",
  ripples: "#8f7a66",
};
const BED: Look = { top: "#c9b98d", side: "#a8946a", detail: "#b3a275", texture: "pebbles" };
/** The light is in the west. */
const SHADES = { south: 0.14, east: 0.38 };

function lookOf(kind: TileKind): Look {
  if (kind.water) return BED;
  const material = materialOf(kind) ?? PLAIN_GROUND;
  if (material.form === "tree") return lookOf({ ...kind, solid: false, name: "grass" });
  if (material.form === "block") return { top: material.top, side: material.top };
  const texture = material.form === "pool" ? "ripples" : material.texture;
  return { top: material.colour, side: SIDES[texture], detail: material.detail, texture };
}

export function paintTerrain(pen: Pen, columns: Columns, box: Box): void {
  const near = grown(box, DEEPEST_DROP_SHADE);
  columns.forEachIn(near, (cell, kind) => {
    const tile = columns.level.boxOf(cell);
    const shows = (low: number, high: number) => overlap(near, ISOMETRIC.around(tile, low, high));
    if (!shows(columns.base, columns.highest)) return;
    const isShaped = columns.isWall(kind) && kind.shape > 0;
    const look = isShaped ? lookOf({ ...kind, solid: false }) : lookOf(kind);
    const tops = columns.topAt(cell);
    const [south, east] = [beside(columns, cell, 0, 1), beside(columns, cell, 1, 0)];
    const isBare = !kind.solid && !kind.ladder && !kind.water;
    if (isBare && !shows(Math.min(...south, ...east, ...tops), Math.max(...tops))) return;
    const post = (at: 1 | 2 | 3, low: number) => ({ ...cornersOf(tile)[at], low, high: tops[at] });
    paintSide(pen, post(3, south[0]), post(2, south[1]), look, SHADES.south);
    paintSide(pen, post(2, east[3]), post(1, east[0]), look, SHADES.east);
    aside(pen, () => paintTop(pen, columns, cell, look));
    paintRims(pen, columns, cell);
    if (materialOf(kind)?.form === "tree") paintTree(pen, cell, columns.treeBox(cell));
    if (kind.ladder) paintLadder(pen, columns, cell);
    if (isShaped) paintShape(pen, columns, cell, kind);
    if (kind.water && tops.some((top) => top <= 0)) aside(pen, () => paintWater(pen, tile, cell));
  });
}

function beside(columns: Columns, cell: Cell, across: number, down: number): Corners {
  return columns.topAt(cellBeside(cell, across, down));
}

/** An upright edge of a column, from the top of the next column to its own. */
type Post = Point & { low: number; high: number };

function paintSide(pen: Pen, from: Post, to: Post, look: Look, dark: number): void {
  if (from.high <= from.low && to.high <= to.low) return;
  const low = Math.min(from.low, to.low, from.high, to.high);
  // A little too wide, to cover the hairline that smoothing would leave beside the next.
  const [left, right] = [along(from, to, -0.015), along(from, to, 1.015)];
  const rim = [ISOMETRIC.at(left, from.high), ISOMETRIC.at(right, to.high)];
  const face = polygon([...rim, ISOMETRIC.at(right, low), ISOMETRIC.at(left, low)]);
  const length = distance(from, to);
  fill(pen, face, look.side);
  aside(pen, () => {
    pen.clip(face);
    const [joints, course] = [new Path2D(), length / 4];
    for (let at = Math.floor(low / course); at * course < Math.max(from.high, to.high); ++at) {
      joints.addPath(ISOMETRIC.line([from, to], at * course));
      if (look.texture === "tufts") continue;
      for (const share of at % 2 === 0 ? [0.25, 0.75] : [0, 0.5, 1])
        joints.addPath(ISOMETRIC.post(along(from, to, share), at * course, (at + 1) * course));
    }
    stroke(pen, joints, shade(0.13), length / 40);
    stroke(pen, polyline(rim), look.top, length / 6);
  });
  fill(pen, face, shade(dark));
}

/** Has the pen draw on a cell's top, as on a pattern. */
function layPattern(pen: Pen, tile: Box, [northWest, northEast, , southWest]: Corners): void {
  const origin = ISOMETRIC.at(tile, northWest);
  const east = ISOMETRIC.at({ x: tile.width, y: 0 }, northEast - northWest);
  const south = ISOMETRIC.at({ x: 0, y: tile.height }, southWest - northWest);
  pen.transform(east.x, east.y, south.x, south.y, origin.x, origin.y);
  pen.scale(1 / PATTERN_TILE, 1 / PATTERN_TILE);
}

const WHOLE = "M0 0h32v32h-32z";
/** Of a ramp, by the way that it slopes. */
const TREADS = {
  southward: "M3 4h26M3 12h26M3 20h26M3 28h26",
  eastward: "M4 3v26M12 3v26M20 3v26M28 3v26",
};

function paintTop(pen: Pen, columns: Columns, cell: Cell, look: Look): void {
  const [tile, tops] = [columns.level.boxOf(cell), columns.topAt(cell)];
  layPattern(pen, tile, tops);
  fill(pen, WHOLE, look.top);
  // To cover the hairline that smoothing would leave between it and its neighbours.
  stroke(pen, WHOLE, look.top, 0.6);
  if (look.texture && look.detail) stroke(pen, TEXTURES[look.texture](cell), look.detail, 1);
  // Higher floors are paler, so that two that meet in the picture are told apart.
  const pallor = Math.min(Math.max(tops[0] / tile.width, 0) * 0.05, 0.25);
  fill(pen, WHOLE, `rgb(255 252 235 / ${pallor + ((cell.column + cell.row) & 1) * 0.05})`);
  const [eastward, southward] = [tops[1] - tops[0], tops[3] - tops[0]];
  if (eastward !== 0 || southward !== 0) {
    const sunlit = "rgb(255 255 255 / 0.15)";
    fill(pen, WHOLE, eastward < 0 ? shade(0.2) : southward < 0 ? shade(0.08) : sunlit);
    stroke(pen, eastward === 0 ? TREADS.southward : TREADS.eastward, shade(0.22), 1.4);
  }
  const [west, north] = [beside(columns, cell, -1, 0), beside(columns, cell, 0, -1)];
  const reach = (rise: number, most: number) =>
    Math.min((Math.max(rise, 0) * 20) / tile.width, most);
  const fromWest = `M0 0h${reach(west[1] - tops[0], 18)}L${reach(west[2] - tops[3], 18)} 32H0z`;
  const fromNorth = `M0 0v${reach(north[3] - tops[0], 4)}L32 ${reach(north[2] - tops[1], 4)}V0z`;
  fill(pen, fromWest, shade(0.2));
  fill(pen, fromNorth, shade(0.12));
}

/** A line along each edge of the top that is above its neighbour. */
function paintRims(pen: Pen, columns: Columns, cell: Cell): void {
  const tile = columns.level.boxOf(cell);
  const [corners, tops] = [cornersOf(tile), columns.topAt(cell)];
  const topOf = (corner: 0 | 1 | 2 | 3) => ISOMETRIC.at(corners[corner], tops[corner]);
  const edges = [
    [0, 1, beside(columns, cell, 0, -1), 3, 2],
    [0, 3, beside(columns, cell, -1, 0), 1, 2],
    [3, 2, beside(columns, cell, 0, 1), 0, 1],
    [1, 2, beside(columns, cell, 1, 0), 0, 3],
  ] as const;
  for (const [from, to, other, otherFrom, otherTo] of edges) {
    if (tops[from] <= other[otherFrom] && tops[to] <= other[otherTo]) continue;
    const ends = [topOf(from), topOf(to)] as const;
    const rim = polyline(ends);
    const behind = columns.level.kindAt(cellBeside(cell, -Number(to === 3), -Number(to === 1)));
    if (from === 0 && behind && !behind.water)
      paintDrop(pen, ends, Math.min(tops[from] - other[otherFrom], tops[to] - other[otherTo]));
    stroke(pen, rim, from === 0 ? `${INK}b0` : "rgb(255 255 255 / 0.55)", tile.width / 32);
  }
}

/** It leans on the highest cell beside it. With none higher, it hangs down to the lowest. */
function paintLadder(pen: Pen, columns: Columns, cell: Cell): void {
  const tile = columns.level.boxOf(cell);
  const [northWest, northEast, southEast, southWest] = cornersOf(tile);
  const own = columns.topAt(cell)[0];
  const side = (from: Point, to: Point, across: number, down: number) => {
    const other = Math.max(...beside(columns, cell, across, down));
    const isHidden = other < own && across + down < 0;
    const foot = isHidden ? own : Math.min(own, other);
    return { from, to, rise: other - own, foot, top: Math.max(own, other) };
  };
  const sides = [
    side(southWest, southEast, 0, 1),
    side(northEast, southEast, 1, 0),
    side(northWest, northEast, 0, -1),
    side(northWest, southWest, -1, 0),
  ];
  const sign = sides.some(({ rise }) => rise > 0) ? 1 : -1;
  const { from, to, foot, top } = sides.reduce((best, it) =>
    it.rise * sign > best.rise * sign ? it : best,
  );
  const step = tile.width / 3;
  const rails = [0.22, 0.78].map((share) => along(from, to, share));
  const path = joined(rails.map((rail) => ISOMETRIC.post(rail, foot, top + step)));
  for (let rung = top + step / 3; rung > foot; rung -= step)
    path.addPath(ISOMETRIC.line(rails, rung));
  stroke(pen, path, "#33231c", step / 2.6);
  stroke(pen, path, "#dba15f", step / 5);
}

/** A wall that fills part of its tile, as a pile of its solid pixels. */
function paintShape(pen: Pen, columns: Columns, cell: Cell, kind: TileKind): void {
  const path = pathOf(columns.level.solidBoxes(cell));
  const [look, top] = [lookOf(kind), columns.wallTopAt(cell, kind)];
  const floor = Math.max(columns.floorAt(cell)[0], top - 4 * columns.wallHeight);
  for (let elevation = floor; elevation <= top; ++elevation) {
    ISOMETRIC.lay(pen, elevation, () => {
      fill(pen, path, look.top);
      if (elevation + 1 <= top) fill(pen, path, shade(0.3));
    });
  }
}

function paintWater(pen: Pen, tile: Box, cell: Cell): void {
  layPattern(pen, tile, [0, 0, 0, 0]);
  fill(pen, WHOLE, "rgb(58 160 226 / 0.74)");
  stroke(pen, TEXTURES.ripples(cell), "#c9edfb", 1);
}
