const TILE = 32;
const REDIRECT_DISTANCE = 64;

const property = (name: string, value: string | number, type = "string") =>
  `<property name="${name}" type="${type}" value="${value}"/>`;

/** A Tiled map from a picture: `#` is a wall, `@` a spawn, `v` redirects south, and `1` and `3` are floors 16 and 96 high. */
export function tiledMap(picture: string): string {
  const rows = picture.trim().split(/\s+/);
  const cells = rows.flatMap((row, y) => Array.from(row, (glyph, x) => ({ glyph, x, y })));
  const size = `width="${rows[0]?.length ?? 0}" height="${rows.length}"`;
  const tileSize = `tilewidth="${TILE}" tileheight="${TILE}"`;

  const objects = cells
    .filter(({ glyph }) => glyph === "@")
    .map(({ x, y }, index) => {
      const place = `x="${(x + 0.5) * TILE}" y="${(y + 0.5) * TILE}"`;
      return `<object id="${index + 1}" type="spawn" ${place}><point/></object>`;
    });
  return `<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" orientation="orthogonal" ${size} ${tileSize}>
 <tileset firstgid="1" name="test" ${tileSize} tilecount="4" columns="4">
  <tile id="0" type="wall"><properties>${property("solid", "true", "bool")}</properties></tile>
  <tile id="1"><properties>
   ${property("redirect", "south")}${property("redirect_distance", REDIRECT_DISTANCE, "int")}
  </properties></tile>
  <tile id="2"><properties>${property("height", 16, "int")}</properties></tile>
  <tile id="3"><properties>${property("height", 96, "int")}</properties></tile>
 </tileset>
 <layer id="1" name="Ground" ${size}>
  <data encoding="csv">${cells.map(({ glyph }) => "#v13".indexOf(glyph) + 1).join(",")}</data>
 </layer>
 <objectgroup id="2" name="Objects">${objects.join("")}</objectgroup>
</map>`;
}
