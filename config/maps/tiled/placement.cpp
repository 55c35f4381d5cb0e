// Tiled flips, scales and turns things as they are drawn. So each figure is first put where it is
// on the screen, and then taken back to the ground; on an orthogonal map those are the same.

#include <algorithm>
#include <utility>

#include "config/maps/tiled/tiled_map.hpp"

namespace sidestep::config {
namespace {

Transform ground_to_screen(const TiledGrid& grid) {
  if (!grid.is_isometric()) return {};
  const double across = 0.5 * grid.tile.width / grid.tile.height;
  return {{across, 0.5}, {-across, 0.5}};
}

Transform screen_to_ground(const TiledGrid& grid) {
  if (!grid.is_isometric()) return {};
  const double across = 1.0 * grid.tile.height / grid.tile.width;
  return {{across, -across}, {1, 1}};
}

Transform ground_offset(const Layer& layer, const TiledGrid& grid) {
  return Transform::move(grid.is_isometric() ? Vec{} : layer.offset);
}

Figure figure_at_origin(const TiledObject& object) {
  using Form = TiledObject::Form;
  if (object.form == Form::kRectangle) return rectangle({}, object.size);
  if (object.form == Form::kEllipse) return ellipse({}, object.size);
  if (object.form == Form::kCapsule) return capsule({}, object.size);
  if (object.form == Form::kPoint || object.points.size() < 2) return rectangle({}, {});
  return {{object.form == Form::kPolygon ? Outline::Form::kPolygon : Outline::Form::kLine,
           object.points}};
}

Transform object_to_screen(const TiledObject& object, const TiledGrid& grid) {
  return Transform::turn(object.rotation)
      .then(Transform::move(ground_to_screen(grid)(object.position)));
}

Vec image_size(const TileUse& use, const TiledGrid& grid) {
  Vec size = use.tileset ? use.tileset->tile_size : Vec{};
  if (use.tile) size = use.tile->size;
  return size.x > 0 && size.y > 0 ? size : to_vec(grid.tile);
}

/// From a tile's image to a frame of `size` that has its bottom-left corner at the origin.
Transform image_to_frame(const TileUse& use, Vec image, Vec size) {
  Vec scale{size.x / image.x, size.y / image.y};
  if (use.tileset->keeps_aspect) scale.x = scale.y = std::min(scale.x, scale.y);
  Transform about_centre = Transform::move(image * -0.5).then(Transform::scale(scale));
  if (use.swap_axes) {
    about_centre = about_centre.then({{0, 1}, {1, 0}});
    std::swap(size.x, size.y);
  }
  const Vec offset{use.tileset->offset.x * scale.x, use.tileset->offset.y * scale.y};
  return about_centre.then(Transform::scale({use.mirror_x ? -1.0 : 1.0, use.mirror_y ? -1.0 : 1.0}))
      .then(Transform::move(Vec{size.x / 2, -size.y / 2} + offset));
}

Transform flip_on_ground(const TileUse& use, const TiledGrid& grid) {
  const Transform swap{{0, 1}, {1, 0}};
  // Left for right on the screen is x for y on the ground. No other flip leaves a floor a floor.
  if (grid.is_isometric()) return use.mirror_x ? swap : Transform{};
  return (use.swap_axes ? swap : Transform{})
      .then(Transform::scale({use.mirror_x ? -1.0 : 1.0, use.mirror_y ? -1.0 : 1.0}));
}

/// Gives `feature` its tile's class, properties and shapes.
void inherit_tile(Feature& feature, const TileUse& use, const TiledGrid& grid, Vec size,
                  const Transform& frame_to_ground, Budget& budget) {
  if (!use.tile) return;
  feature.flip = flip_on_ground(use, grid);
  if (feature.type.empty()) feature.type = use.tile->type;
  budget.spend(feature.type.size(), feature.where);
  inherit(feature.properties, use.tile->properties, budget, feature.where);
  for (const Outline& shape : use.tile->shapes)
    budget.spend(64 + 16 * shape.points.size(), feature.where);
  feature.shapes =
      image_to_frame(use, image_size(use, grid), size).then(frame_to_ground)(use.tile->shapes);
}

void place_tile_object(TiledObject& object, const TiledGrid& grid, Budget& budget) {
  const TileUse& use = *object.tile;
  const Vec image = image_size(use, grid);
  const Vec size{object.size.x != 0 ? object.size.x : image.x,
                 object.size.y != 0 ? object.size.y : image.y};
  Vec anchor{grid.is_isometric() ? 0.5 : 0.0, 1};
  if (use.tileset) anchor = use.tileset->alignment.value_or(anchor);
  const Transform frame_to_ground = Transform::move({-anchor.x * size.x, (1 - anchor.y) * size.y})
                                        .then(object_to_screen(object, grid))
                                        .then(screen_to_ground(grid))
                                        .then(ground_offset(*object.layer, grid));
  object.sort = Feature::Sort::kTileObject;
  inherit_tile(object, use, grid, size, frame_to_ground, budget);

  const Vec offset = use.tileset ? use.tileset->offset : Vec{};
  Figure area = rectangle({0, -size.y}, size);
  if (grid.is_isometric()) {
    // Most of an upright image is height. It stands on the diamond that fits its foot.
    const double depth = size.x * grid.tile.height / grid.tile.width;
    area = {{Outline::Form::kPolygon,
             {{size.x / 2, 0}, {0, -depth / 2}, {size.x / 2, -depth}, {size.x, -depth / 2}}}};
  }
  object.area = Transform::move({offset.x * size.x / image.x, offset.y * size.y / image.y})
                    .then(frame_to_ground)(area);
}

}  // namespace

Figure drawn_figure(const TiledObject& object, const TiledGrid& grid) {
  return ground_to_screen(grid).then(object_to_screen(object, grid))(figure_at_origin(object));
}

Feature place_object(TiledObject object, const Layer& layer, const TiledGrid& grid,
                     Budget& budget) {
  object.layer = &layer;
  if (object.tile) {
    place_tile_object(object, grid, budget);
  } else {
    object.area = ground_to_screen(grid)
                      .then(object_to_screen(object, grid))
                      .then(screen_to_ground(grid))
                      .then(ground_offset(layer, grid))(figure_at_origin(object));
  }
  return object;
}

Feature place_tile(const TileUse& use, const Layer& layer, const TiledGrid& grid, Budget& budget,
                   const Place& where) {
  const Transform offset = ground_offset(layer, grid);
  Feature feature{.sort = Feature::Sort::kTile,
                  .where = where,
                  .layer = &layer,
                  .area = offset(rectangle({}, to_vec(grid.cell())))};
  const Vec tile = to_vec(grid.tile);
  const Vec foot{grid.is_isometric() ? -tile.x / 2 : 0, tile.y};
  const bool fits_grid = use.tileset && use.tileset->is_drawn_at_grid_size;
  inherit_tile(feature, use, grid, fits_grid ? tile : image_size(use, grid),
               Transform::move(foot).then(screen_to_ground(grid)).then(offset), budget);
  return feature;
}

}  // namespace sidestep::config
