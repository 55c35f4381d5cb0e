#include <fmt/format.h>

#include <regex>
#include <sstream>

#include "sim/characters/appearance.hpp"
#include "tests/server/scripts/api_names.hpp"
#include "tests/server/scripts/stage.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/temp_dir.hpp"

namespace sidestep::server {
namespace {

struct Annotation {
  std::string owner;
  std::string name;
  std::string type;  ///< Empty for a method. It starts with '?' if it may be nil.
};

std::vector<Annotation> read_annotations() {
  std::istringstream file{test::read_file(test::source_dir() / "server/scripts/sidestep.lua")};
  // A field whose name is one of the language server's scopes must follow a scope.
  const std::regex pattern{
      R"(---@class (\w+)|---@field (?:public )?(\w+)(\??) (\S+)|^function (\w+):(\w+))"};
  std::vector<Annotation> annotations;
  std::string owner;
  std::smatch found;
  for (std::string line; std::getline(file, line);) {
    if (!std::regex_search(line, found, pattern)) continue;
    if (found[1].matched) owner = found[1];
    if (found[2].matched) annotations.push_back({owner, found[2], found.str(3) + found.str(4)});
    if (found[5].matched) annotations.push_back({found[5], found[6]});
  }
  return annotations;
}

TEST(ScriptReference, TheAnnotationsNameTheWholeApiAndNoMore) {
  const std::regex plain_tables{
      "Point|Box|Landmark|Input|Move|Intent|Velocity|Contacts|Hit|Request|Transfer|"
      "TransferRefusal|StateDefinition|StateEffect"};
  Lines annotated;
  for (const auto& [owner, name, type] : read_annotations()) {
    if (!std::regex_match(owner, plain_tables)) {
      annotated.push_back(fmt::format("{}{}{}", owner, type.empty() ? ':' : '.', name));
    }
  }
  EXPECT_THAT(annotated, testing::UnorderedElementsAreArray(api_names()));
}

TEST(ScriptReference, EveryFieldHasItsAnnotatedType) {
  std::string fields;
  for (const auto& [owner, name, type] : read_annotations()) {
    if (!type.empty()) fields += fmt::format("{{'{}', '{}', '{}'}},", owner, name, type);
  }
  Stage stage{saving_world("local fields = {" + fields + R"(}
    local named = {Direction = true, ['?MoveState'] = true, ['?ActionState'] = true}
    local function fits(value, wanted)
      if value == nil then return wanted:find('^%?') end
      if type(value) == 'table' and wanted:find('%[]$') then return fits(value[1], wanted:sub(1, -3)) end
      if type(value) == 'string' then
        return wanted:find('string') or named[wanted] or wanted:find('"' .. value .. '"', 1, true)
      end
      if type(value) == 'userdata' then
        return wanted:lower():find(value.type)
      end
      if type(value) == 'table' then return wanted:find('table') or wanted:find('^%??%u') end
      return wanted:find(math.type(value) or type(value)) or wanted:find(type(value))
    end
    return {
      on_join = function(room, player)
        player.boxes = {{x = 0, y = 0, width = 1, height = 1}}
        room:spawn('ghost', 0, 0):move_into(player)
        player.team = 'red'
        player:jump_to(0, 130)
      end,
      areas = {shop = {on_entered = function(room, area, player)
        local samples = {Room = room, Entity = player, Tile = player.loc, Area = area,
          Move = room.move, Point = room.move.to, Box = player.boxes[1], Input = player.input,
          Intent = player.intent, Velocity = player.velocity, Contacts = player.contacts,
          Landmark = room:landmark('home'), Team = room:team('red')}
        local annotated = {}
        for _, field in ipairs(fields) do
          local owner, name, wanted = table.unpack(field)
          annotated[owner .. name] = true
          local sampled = samples[owner] and name ~= 'riders' -- Nothing rides in a top-down world.
          if sampled and not fits(samples[owner][name], wanted) then print(owner, name) end
        end
        for owner, sample in pairs(samples) do
          for name in pairs(type(sample) == 'table' and sample or {}) do
            if not annotated[owner .. name] then print(owner, name) end
          end
        end
        print('checked')
      end}}})")};
  stage.join();
  EXPECT_THAT(stage.said.failures, testing::IsEmpty());
  EXPECT_THAT(stage.said.printed, testing::ElementsAre("checked"));
}

TEST(ScriptReference, TheAnnotationsNameEveryStateAndButton) {
  const std::string file = test::read_file(test::source_dir() / "server/scripts/sidestep.lua");
  const auto alias = [](const char* name, std::span<const std::string_view> values,
                        const char* more = "") {
    return fmt::format("---@alias {} \"{}\"{}\n", name, fmt::join(values, "\"|\""), more);
  };
  EXPECT_THAT(file, testing::HasSubstr(alias("MoveState", sim::move_state_names(), "|string")));
  EXPECT_THAT(file, testing::HasSubstr(alias("ActionState", sim::action_state_names(), "|string")));
  EXPECT_THAT(file, testing::HasSubstr(alias("Button", sim::kButtonNames)));
}

TEST(ScriptReference, TheManualNamesTheWholeApi) {
  std::string manual;
  for (const char* page : {"lua.md", "lua-characters.md", "lua-sectors.md", "rooms.md",
                           "visibility.md", "predicted-scripts.md"}) {
    manual += test::read_file(test::source_dir() / "docs" / page);
  }
  for (const std::string& full : api_names()) {
    const std::string name = full.substr(full.find_first_of(".:") + 1);
    EXPECT_TRUE(manual.find('`' + name + '`') != manual.npos ||
                manual.find('`' + name + '(') != manual.npos)
        << full;
  }
}

}  // namespace
}  // namespace sidestep::server
