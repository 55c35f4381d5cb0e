#pragma once

#include <sodium.h>

#include "sim/core/random.hpp"

namespace sidestep::server {

/// While one lives, keys and secrets come from a seed. They decide how long a journal is, and so
/// where a crash falls in it.
class SeededSecrets {
 public:
  explicit SeededSecrets(std::uint64_t seed) {
    static randombytes_implementation seeded{
        .implementation_name = [] { return "seeded"; },
        .random = [] { return static_cast<std::uint32_t>(stream().next()); },
        .buf = fill};
    // The first call draws some, and later ones do not.
    if (sodium_init() < 0) std::abort();
    stream() = {seed};
    randombytes_set_implementation(&seeded);
  }
  ~SeededSecrets() { randombytes_set_implementation(&randombytes_sysrandom_implementation); }
  SeededSecrets(const SeededSecrets&) = delete;
  SeededSecrets& operator=(const SeededSecrets&) = delete;

 private:
  static sim::Random& stream() {
    static sim::Random random;
    return random;
  }

  static void fill(void* bytes, std::size_t count) {
    for (std::size_t at = 0; at < count; ++at) {
      static_cast<std::uint8_t*>(bytes)[at] = static_cast<std::uint8_t>(stream().next());
    }
  }
};

}  // namespace sidestep::server
