#include "sim/game/sectors/sector_map.hpp"

#include <algorithm>
#include <iterator>

#include "sim/game/sectors/line_blockmap.hpp"

namespace sidestep::sim::sectors {

std::optional<std::string> find_fault(const SectorMap& map) {
  if (map.lines.empty() || map.sectors.empty()) return "it needs at least one line and one sector";
  if (std::max({map.lines.size(), map.sectors.size(), map.things.size()}) > kMostRecords) {
    return "it may have " + std::to_string(kMostRecords) + " each of lines, sectors and things";
  }
  for (std::size_t id = 0; id < map.lines.size(); ++id) {
    const MapLine& line = map.lines[id];
    const std::size_t count = map.sectors.size();
    if (line.front >= count || (line.is_two_sided() && line.back >= count)) {
      return "line " + std::to_string(id) + " faces a sector that the map lacks";
    }
  }
  if (auto fault = find_fault_in_nodes(map)) return fault;
  return LineBlockmap::find_fault(map.lines);
}

std::optional<std::string> find_fault_in_nodes(const SectorMap& map) {
  if (map.nodes.size() > kMostRecords) {
    return "it may have " + std::to_string(kMostRecords) + " nodes";
  }
  std::vector<int> depths(map.nodes.size(), 1);
  for (std::size_t id = 0; id < map.nodes.size(); ++id) {
    const auto fault = [&](const std::string& what) { return "node " + std::to_string(id) + what; };
    for (const std::uint32_t child : {map.nodes[id].right, map.nodes[id].left}) {
      if (child >= MapNode::kLeaf) {
        if (child - MapNode::kLeaf < map.sectors.size()) continue;
        return fault(" leads to a sector that the map lacks");
      }
      if (child >= id) return fault(" has a child that does not come before it");
      depths[id] = std::max(depths[id], depths[child] + 1);
    }
    if (depths[id] > kDeepestNode) {
      return fault(" heads a tree more than " + std::to_string(kDeepestNode) + " deep");
    }
  }
  return std::nullopt;
}

std::vector<MapThing> starts_of(const SectorMap& map) {
  std::vector<MapThing> starts;
  for (std::uint16_t type = kFirstPlayerStart; type <= kLastPlayerStart; ++type) {
    const auto last = std::find_if(map.things.rbegin(), map.things.rend(),
                                   [&](const MapThing& thing) { return thing.type == type; });
    if (last != map.things.rend()) starts.push_back(*last);
  }
  std::ranges::copy_if(map.things, std::back_inserter(starts),
                       [](const MapThing& thing) { return thing.type == kDeathmatchStart; });
  return starts;
}

}  // namespace sidestep::sim::sectors
