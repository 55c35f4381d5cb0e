#pragma once

namespace sidestep::script {

/// Where `require` finds its files.
struct Modules {};

}  // namespace sidestep::script
