#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <type_traits>
#include <utility>

#include "config/maps/wad/records.hpp"

namespace sidestep::config {
namespace {

/// Throws Error unless the level has the lump, and it ends with a whole record. Pays for it.
const Lump& whole_lump(const WadLevel& lumps, std::string_view name, const LevelReading& reading) {
  const Lump* lump = lumps.find(name);
  if (!lump) reading.fail(fmt::format("its {} lump is missing", name));
  if (const std::size_t rest = lump->bytes.size() % lump->record_bytes; rest != 0) {
    reading.fail(name, lump->size(),
                 fmt::format("it is cut off after {} of its {} bytes", rest, lump->record_bytes));
  }
  // Any number of levels may point at the same bytes.
  reading.budget.spend(4 * lump->bytes.size(), reading.file);
  return *lump;
}

std::optional<std::size_t> sidedef_unless_none(std::uint16_t index) {
  return index == UINT16_MAX ? std::nullopt : std::optional<std::size_t>{index};
}

using sim::sectors::MapNode;

constexpr std::uint16_t kSubsectorBit = 0x8000;

/// Turns SEGS, SSECTORS and NODES into one tree whose leaves are sectors.
class NodeReader {
 public:
  NodeReader(const WadLevel& lumps, const sim::SectorMap& map, const LevelReading& reading)
      : reading_{reading}, nodes_{whole_lump(lumps, "NODES", reading)}, is_used_(nodes_.size()) {
    read_subsectors(
        whole_lump(lumps, "SSECTORS", reading),
        read_segs(whole_lump(lumps, "SEGS", reading), lumps.find("VERTEXES")->size(), map));
  }

  std::vector<MapNode> read() && {
    copy(nodes_.size() - 1, 1);
    if (!is_too_deep_) return std::move(tree_);
    reading_.warn(fmt::format("its nodes are ignored, since they are more than {} deep",
                              sim::sectors::kDeepestNode));
    return {};
  }

 private:
  using Sectors = std::vector<sim::sectors::SectorId>;

  [[nodiscard]] Sectors read_segs(const Lump& segs, std::size_t vertexes,
                                  const sim::SectorMap& map) const {
    Sectors sectors;
    for (std::size_t i = 0; i < segs.size(); ++i) {
      const WadRecord seg = segs[i];
      check(segs, i, "first vertex", seg.u16(0), "vertexes", vertexes);
      check(segs, i, "second vertex", seg.u16(2), "vertexes", vertexes);
      check(segs, i, "linedef", seg.u16(6), "linedefs", map.lines.size());
      const sim::sectors::MapLine& line = map.lines[seg.u16(6)];
      if (seg.u16(8) > (line.is_two_sided() ? 1 : 0)) {
        fail(segs, i, fmt::format("linedef {} has no side {}", seg.u16(6), seg.u16(8)));
      }
      sectors.push_back(seg.u16(8) == 0 ? line.front : line.back);
    }
    return sectors;
  }

  void read_subsectors(const Lump& subsectors, const Sectors& by_seg) {
    for (std::size_t i = 0; i < subsectors.size(); ++i) {
      const std::size_t count = subsectors[i].u16(0);
      const std::size_t first = subsectors[i].u16(2);
      check(subsectors, i, "first seg", first, "segs", by_seg.size());
      if (count > 0) check(subsectors, i, "last seg", first + count - 1, "segs", by_seg.size());
      by_subsector_.push_back(by_seg[first]);
    }
  }

  /// Puts children before their parents, in whatever order the file has them.
  std::uint32_t copy(std::size_t index, int depth) {
    is_used_[index] = true;
    const WadRecord node = nodes_[index];
    const auto child = [&](std::uint16_t written, const std::string& side) -> std::uint32_t {
      if (written >= kSubsectorBit) {
        const std::size_t leaf = written - kSubsectorBit;
        check(nodes_, index, side + " subsector", leaf, "subsectors", by_subsector_.size());
        return MapNode::kLeaf + by_subsector_[leaf];
      }
      check(nodes_, index, side + " child", written, "nodes", nodes_.size());
      if (is_used_[written]) {
        fail(nodes_, index, fmt::format("its {} child, {}, is in the tree already", side, written));
      }
      is_too_deep_ |= depth == sim::sectors::kDeepestNode;
      return is_too_deep_ ? MapNode::kLeaf : copy(written, depth + 1);
    };
    const MapNode copied{{node.i16(0), node.i16(2)},
                         {node.i16(4), node.i16(6)},
                         child(node.u16(24), "right"),
                         child(node.u16(26), "left")};
    tree_.push_back(copied);
    return static_cast<std::uint32_t>(tree_.size() - 1);
  }

  void check(const Lump& lump, std::size_t record, std::string_view role, std::size_t index,
             std::string_view plural, std::size_t count) const {
    if (index >= count) fail(lump, record, out_of_range(role, index, plural, count));
  }

  [[noreturn]] void fail(const Lump& lump, std::size_t record, const std::string& problem) const {
    reading_.fail(lump.name, record, problem + "; rebuild the level's nodes, or remove them");
  }

  const LevelReading& reading_;
  const Lump& nodes_;
  std::vector<bool> is_used_;
  Sectors by_subsector_;
  std::vector<MapNode> tree_;
  bool is_too_deep_ = false;
};

}  // namespace

LevelRecords read_binary_records(const WadLevel& lumps, const LevelReading& reading) {
  const auto read = [&](std::string_view name, auto decode) {
    const Lump& lump = whole_lump(lumps, name, reading);
    std::vector<std::invoke_result_t<decltype(decode), WadRecord>> list;
    list.reserve(lump.size());
    for (std::size_t i = 0; i < lump.size(); ++i) list.push_back(decode(lump[i]));
    return list;
  };
  LevelRecords records;
  records.things = read("THINGS", [](WadRecord thing) {
    return sim::sectors::MapThing{
        {thing.i16(0), thing.i16(2)}, thing.i16(4), thing.u16(6), thing.u16(8)};
  });
  records.linedefs = read("LINEDEFS", [](WadRecord line) {
    return Linedef{.from = line.u16(0),
                   .to = line.u16(2),
                   .front = sidedef_unless_none(line.u16(10)),
                   .back = sidedef_unless_none(line.u16(12)),
                   .flags = line.u16(4),
                   .special = line.u16(6),
                   .tag = line.u16(8)};
  });
  records.sidedefs = read("SIDEDEFS", [](WadRecord side) { return std::size_t{side.u16(28)}; });
  records.vertexes = read("VERTEXES", [](WadRecord vertex) {
    return sim::sectors::Vertex{vertex.i16(0), vertex.i16(2)};
  });
  records.sectors = read("SECTORS", [](WadRecord sector) {
    return sim::sectors::MapSector{
        .floor = sector.i16(0),
        .ceiling = sector.i16(2),
        .light = static_cast<std::uint8_t>(std::clamp<int>(sector.i16(20), 0, UINT8_MAX)),
        .special = sector.u16(22),
        .tag = sector.u16(24),
        .floor_texture = sector.name(4)};
  });
  return records;
}

std::vector<MapNode> read_nodes(const WadLevel& lumps, const sim::SectorMap& map,
                                const LevelReading& reading) {
  // Node builders for large levels start the lump with one of these.
  constexpr std::array<std::string_view, 9> kExtended{"XNOD", "ZNOD", "XGLN", "ZGLN", "XGL2",
                                                      "ZGL2", "XGL3", "ZGL3", "xNd4"};
  for (const char* name : {"NODES", "SSECTORS", "SEGS"}) {
    const Lump* lump = lumps.find(name);
    if (!lump || lump->bytes.empty()) return {};
    if (std::ranges::count(kExtended, lump->bytes.substr(0, 4)) > 0) return {};
  }
  return NodeReader{lumps, map, reading}.read();
}

}  // namespace sidestep::config
