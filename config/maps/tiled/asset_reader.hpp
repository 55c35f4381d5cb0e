#pragma once

#include <deque>
#include <filesystem>
#include <map>
#include <string_view>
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
  template <class Asset>
  struct Files {
    std::map<std::filesystem::path, Asset> by_path;
    std::map<std::pair<const Source*, std::string_view>, const Asset*> by_reference;
  };

  template <class Asset, class Read>
  const Asset& follow(const Node& reference, std::string_view what, Files<Asset>& files, Read read);

  Tileset read_tileset(const Node& node);
  Figure read_shapes(const Node& tile, const TiledGrid& grid, Vec image);
  TiledObject defaults_from(const Node& reference);

  Loading& loading_;
  std::deque<Tileset> embedded_;
  Files<Tileset> tilesets_;
  Files<TiledObject> templates_;
  std::vector<std::filesystem::path> being_read_;
};

}  // namespace sidestep::config
