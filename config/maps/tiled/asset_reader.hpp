#pragma once

#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include "config/maps/loading.hpp"
#include "config/maps/tiled/tiled_map.hpp"

namespace sidestep::config {

/// The `properties` of a map, layer, tile or object, in any of the forms that Tiled has written.
Properties read_properties(const Node& owner, Budget& budget);

/// Reads tilesets and objects, and the files that they refer to, each file once. It owns the
/// tilesets that its results point to.
class AssetReader {
 public:
  explicit AssetReader(Loading& loading) : loading_{loading} {}

  /// `entries` are the tileset entries of a map or a template.
  TilesetTable read_tilesets(const std::vector<Node>& entries);

  TiledObject read_object(const Node& node, const TilesetTable& tilesets);

 private:
  /// What one file holds, which is only one of the two.
  struct Asset {
    Tileset tileset;
    TiledObject model;
  };

  /// `what` is "tileset" or "template".
  const Asset& follow(const Node& reference, std::string_view what);
  Asset read_asset(const Node& root, std::string_view what);
  Tileset read_tileset(const Node& node);
  Figure read_shapes(const Node& tile, const TiledGrid& grid, Vec image);
  TiledObject defaults_from(const Node& reference);

  Loading& loading_;
  std::list<Tileset> embedded_;
  std::map<std::pair<std::string_view, std::string>, Asset> by_path_;
  std::map<std::tuple<std::string_view, const Source*, std::string_view>, const Asset*>
      by_reference_;
  std::vector<std::string> being_read_;
};

}  // namespace sidestep::config
