#include <algorithm>
#include <cmath>
#include <map>

#include "config/files/words.hpp"
#include "config/maps/dmm/dmm_parser.hpp"
#include "config/maps/level/level_builder.hpp"

namespace sidestep::config {
namespace {

/// BYOND's default. A game that has another sets it in its code, where we cannot see it.
constexpr sim::Size kDmmTile{32, 32};

bool is_under(const DmmAtom& atom, std::string_view root) {
  return atom.path.starts_with(root) &&
         (atom.path.size() == root.size() || atom.path[root.size()] == '/');
}

/// Of several turfs or areas the last is the real one. Null if the entry leaves what is there.
const DmmAtom* last_under(const DmmEntry& entry, const std::string& root) {
  const auto last = std::find_if(entry.rbegin(), entry.rend(),
                                 [&](const DmmAtom& atom) { return is_under(atom, root); });
  return last == entry.rend() || last->path == root + "/template_noop" ? nullptr : &*last;
}

/// Gives an object's `dir` and `density` our names too.
void translate(Properties& variables) {
  constexpr std::pair<std::string_view, std::string_view> kFacings[] = {
      {"1", "north"},     {"2", "south"},     {"4", "east"},      {"8", "west"},
      {"5", "northeast"}, {"6", "southeast"}, {"9", "northwest"}, {"10", "southwest"}};
  if (const Property* dir = find_property(variables, "dir")) {
    for (const auto& [number, name] : kFacings) {
      if (dir->value == number) variables.emplace("facing", Property{name, dir->where, "facing"});
    }
  }
  if (const Property* said = find_property(variables, "density")) {
    variables.emplace("solid", Property{said->is_true() ? "true" : "false", said->where, "solid"});
  }
}

/// Its bounds count from the bottom-left of its turf, with y growing up.
Figure bounds_of(const DmmAtom& atom) {
  const auto get = [&](std::string_view name, double usual) {
    const double value = parse_decimal(text_of(atom.variables, name)).value_or(usual);
    if (std::abs(value) <= sim::kMaxPixel) return value;
    find_property(atom.variables, name)->where.fail("{} is past the limit on pixels", quote(name));
  };
  const Vec size{get("bound_width", kDmmTile.width), get("bound_height", kDmmTile.height)};
  const Vec foot{get("bound_x", 0) + get("step_x", 0), get("bound_y", 0) + get("step_y", 0)};
  return rectangle({foot.x, kDmmTile.height - foot.y - size.y}, size);
}

/// Paints the blocks of one z.
class DmmLevel {
 public:
  DmmLevel(const Dmm& dmm, const CellRange& cells, const Place& where, Loading& loading)
      : dmm_{dmm},
        cells_{cells},
        loading_{loading},
        builder_{loading, {where, kDmmTile, cells, cells}},
        has_turf_(cells.count()),
        has_area_(cells.count()) {}

  Level build(const std::vector<const DmmBlock*>& blocks, int z) && {
    // A later block's turf replaces an earlier one's, so the first that is met here stays.
    for (std::size_t left = blocks.size(); left > 0; --left) paint(*blocks[left - 1]);
    return std::move(builder_).finish("z" + std::to_string(z), {}, {});
  }

 private:
  struct Brushes {
    std::optional<Brush> turf;
    std::optional<Brush> area;
    std::vector<Brush> things;
  };

  void paint(const DmmBlock& block) {
    const int top = cells_.rows - (block.y - 1) - block.rows;
    auto next = block.entries.begin();
    for (int row = top; row < top + block.rows; ++row) {
      for (int column = block.x - 1; column < block.x - 1 + block.columns; ++column) {
        const Brushes& brushes = brushes_for(*next++);
        paint_once(brushes.turf, has_turf_, {column, row});
        paint_once(brushes.area, has_area_, {column, row});
        loading_.budget.spend(4 * brushes.things.size(), block.where);
        for (const Brush& thing : brushes.things) builder_.paint(thing, {column, row});
      }
    }
  }

  void paint_once(const std::optional<Brush>& brush, std::vector<bool>& painted, sim::Cell cell) {
    auto is_painted = painted[cells_.index_of(cell)];
    if (!brush || is_painted) return;
    builder_.paint(*brush, cell);
    is_painted = true;
  }

  const Brushes& brushes_for(std::uint32_t index) {
    const auto [known, is_new] = brushes_.try_emplace(index);
    Brushes& brushes = known->second;
    if (!is_new) return brushes;
    const DmmEntry& entry = dmm_.dictionary[index];
    loading_.budget.spend(64 + 16 * entry.size(), {dmm_.blocks[0].where.source});
    if (const DmmAtom* turf = last_under(entry, "/turf")) {
      brushes.turf = brush_for(*turf, Feature::Sort::kTurf);
    }
    if (const DmmAtom* area = last_under(entry, "/area")) {
      brushes.area = brush_for(*area, Feature::Sort::kArea);
    }
    for (const DmmAtom& atom : entry) {
      if (is_under(atom, "/turf") || is_under(atom, "/area")) continue;
      Brush brush = brush_for(atom, Feature::Sort::kAtom);
      if (!brush.is_idle) {
        brushes.things.push_back(std::move(brush));
      } else if (!atom.variables.contains("density")) {
        loading_.warnings.add(atom.where,
                              "ignored an object, whose density only the game's code knows; "
                              "the rule 'object-type:PATH' makes such things solid");
      }
    }
    return brushes;
  }

  Brush brush_for(const DmmAtom& atom, Feature::Sort sort) {
    Feature feature{.sort = sort, .where = atom.where, .type = atom.path};
    feature.area = feature.is_thing() ? bounds_of(atom) : rectangle({}, to_vec(kDmmTile));
    inherit(feature.properties, atom.variables, loading_.budget, atom.where);
    if (sort == Feature::Sort::kArea) return builder_.brush_for(feature, false);
    if (feature.is_thing()) {
      translate(feature.properties);
      feature.name = text_of(atom.variables, "tag");
    }
    const bool is_selected = loading_.rules.selects(feature);
    const Property* density = find_property(atom.variables, "density");
    return builder_.brush_for(feature, density ? density->is_true() : is_selected);
  }

  const Dmm& dmm_;
  CellRange cells_;
  Loading& loading_;
  LevelBuilder builder_;
  std::vector<bool> has_turf_;
  std::vector<bool> has_area_;
  std::unordered_map<std::uint32_t, Brushes> brushes_;
};

}  // namespace

MapFile load_dmm(const Source& source, Loading& loading) {
  loading.catalogue.settle_kind(Orientation::kOrthogonal, source.path);
  loading.rules.try_conventions({"turf:/turf/closed"}, "by convention, those turfs are walls");
  const Dmm dmm = parse_dmm(source, loading.budget);
  CellRange cells;
  std::map<int, std::vector<const DmmBlock*>> by_z;
  for (const DmmBlock& block : dmm.blocks) {
    cells.columns = std::max(cells.columns, block.x - 1 + block.columns);
    cells.rows = std::max(cells.rows, block.y - 1 + block.rows);
    loading.budget.check_cells(cells.columns, cells.rows, block.where);
    by_z[block.z].push_back(&block);
  }
  MapFile file{.format = "DMM", .tile = kDmmTile};
  for (const auto& [z, blocks] : by_z) {
    file.levels.push_back(DmmLevel{dmm, cells, blocks[0]->where, loading}.build(blocks, z));
  }
  return file;
}

}  // namespace sidestep::config
