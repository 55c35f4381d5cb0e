import type { Box, Cell, Level } from "../../../src/index.js";
import { fill, type Pen, stroke } from "../pen.js";
import { PATTERN_TILE } from "../tiles/patch.js";

const BLUE = "#3fa0dc";
const WAVE_STEPS = 4;

/** The water in sight. Some of it is drawn over the entities, so that they look to be in it. */
export function waterIn(level: Level, sight: Box, seconds: number) {
  const [open, banks, surface] = [new Path2D(), new Path2D(), new Path2D()];
  const unit = level.tile.height / PATTERN_TILE;
  const isWater = (column: number, row: number) => level.kindAt({ column, row })?.water === true;
  // A slope that goes into water has water in the rest of its tile.
  const isBank = ({ column, row }: Cell) =>
    isWater(column - 1, row) || isWater(column + 1, row) || isWater(column, row - 1);

  level.forEachCell(level.cellsUnder(sight), (cell, kind) => {
    const body = kind.water ? open : kind.solid && isBank(cell) ? banks : undefined;
    if (!body) return;
    const { x, y, width, height } = level.boxOf(cell);
    const above = level.kindAt({ ...cell, row: cell.row - 1 });
    if (above && (above.water || above.solid)) {
      body.rect(x, y, width, height);
      return;
    }
    body.moveTo(x, y + height);
    for (let step = 0; step <= WAVE_STEPS; ++step) {
      const across = x + (width * step) / WAVE_STEPS;
      const down = y + (2 + 1.5 * Math.sin(across / unit / 9 + seconds * 2.5)) * unit;
      body.lineTo(across, down);
      if (kind.water) surface[step === 0 ? "moveTo" : "lineTo"](across, down);
    }
    body.lineTo(x + width, y + height);
  });
  banks.addPath(open);
  return {
    drawBehind: (pen: Pen) => fill(pen, banks, BLUE),
    drawBefore(pen: Pen): void {
      fill(pen, open, `${BLUE}50`);
      stroke(pen, surface, "#c9edfb", 2 * unit);
    },
  };
}
