#include "server/scripts/module_files.hpp"

#include <algorithm>

#include "config/data/data_file.hpp"
#include "config/files/words.hpp"

namespace sidestep::server {
namespace {

constexpr std::size_t kMostModuleBytes = 4 << 20;
constexpr std::size_t kMostBytesOfAllModules = 8 << 20;

bool is_module_extension(std::string_view word) {
  return word == "lua" || word == "json" || word == "toml";
}

bool is_data_file(const std::string& file) { return !file.ends_with(".lua"); }

sim::Value parse_data_file(const std::string& file, const std::string& text) {
  return file.ends_with(".json") ? config::parse_json_data(text, file)
                                 : config::parse_toml_data(text, file);
}

script::Failure module_failure(const std::string& file, const config::Error& error) {
  return {.line = error.where().line,
          .problem = error.problem(),
          .module = file,
          .column = error.where().column};
}

script::ModuleFile open_stored(const ModuleTexts& texts, const ModuleData& data,
                               const std::string& file) {
  const auto text = texts.find(file);
  if (text == texts.end()) return {};
  if (!is_data_file(file)) return std::string_view{text->second};
  if (const auto parsed = data.find(file); parsed != data.end()) return parsed->second;
  try {
    return parse_data_file(file, text->second);
  } catch (const config::Error& error) {
    return module_failure(file, error);
  }
}

}  // namespace

script::Modules stored_modules(const ModuleTexts& texts, const ModuleData& data) {
  return {
      .open = [&texts, &data](const std::string& file) { return open_stored(texts, data, file); }};
}

script::Modules ModuleFolder::modules() {
  return {.open = [this](const std::string& file) { return open(file); },
          .near_miss = [this](const std::string& path) { return near_miss(path); }};
}

script::ModuleFile ModuleFolder::open(const std::string& file) {
  looked_for_.insert(path_ + file);
  try {
    if (!texts_.contains(file) && folder_.has(file)) read(file);
  } catch (const config::Error& error) {
    return module_failure(file, error);
  }
  return open_stored(texts_, data_, file);
}

void ModuleFolder::read(const std::string& file) {
  std::string text = folder_.read(file, kMostModuleBytes);
  if (bytes_ + text.size() > kMostBytesOfAllModules) {
    config::SourcePosition{file}.fail("it takes the script's modules past the limit of {} bytes",
                                      kMostBytesOfAllModules);
  }
  if (is_data_file(file)) data_[file] = parse_data_file(file, text);
  bytes_ += text.size();
  texts_[file] = std::move(text);
}

std::string ModuleFolder::near_miss(const std::string& path) {
  std::vector<std::string_view> parts = config::split_on(path, '/');
  if (parts.size() > 1 && is_module_extension(parts.back())) parts.pop_back();
  try {
    std::string meant;
    for (const std::string_view part : parts) {
      if (!meant.empty()) meant += '/';
      const std::vector<std::string> stems = stems_in(meant);
      const bool is_there = std::ranges::find(stems, part) != stems.end();
      const std::string stem = is_there ? std::string{part} : config::near_miss(stems, part);
      if (stem.empty()) return {};
      meant += stem;
    }
    const auto has = [this](const std::string& file) { return folder_.has(file); };
    return std::ranges::any_of(script::files_of_module(meant), has) ? meant : "";
  } catch (const config::Error&) {
    return {};  // The nearest name is a link that leads outside.
  }
}

/// The names there that could be part of a module's.
std::vector<std::string> ModuleFolder::stems_in(const std::string& subfolder) {
  std::vector<std::string> stems;
  for (const std::string& name : folder_.names_in(subfolder)) {
    const std::size_t dot = name.find('.');
    if (dot == std::string::npos || is_module_extension(name.substr(dot + 1))) {
      stems.push_back(name.substr(0, dot));
    }
  }
  return stems;
}

}  // namespace sidestep::server
