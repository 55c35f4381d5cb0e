#pragma once

#include <filesystem>
#include <optional>

namespace sidestep::test {

/// The top of the checkout.
std::filesystem::path source_dir();

/// The `sidestep` program of this build.
std::filesystem::path program();

/// The predictor's module, unless SIDESTEP_WEB is off.
std::optional<std::filesystem::path> predictor_wasm();

/// The folder of other projects' files, if the build was given one. Tests skip without it.
std::optional<std::filesystem::path> outside_data();

}  // namespace sidestep::test
