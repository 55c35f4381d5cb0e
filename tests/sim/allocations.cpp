#include "tests/sim/allocations.hpp"

#include <cstdlib>
#include <new>

#include "tests/support/sanitizers.hpp"

namespace {
thread_local std::size_t heap_bytes_asked_for = 0;
}  // namespace

#ifdef SIDESTEP_SANITIZED_HEAP

// A sanitizer has an operator new of its own, which calls this. Replacing it would blind it.
extern "C" void __sanitizer_malloc_hook(const volatile void*, std::size_t bytes) {
  heap_bytes_asked_for += bytes;
}

#else

// Not inlined, or g++ takes the pairing of new with free for a mistake.
[[gnu::noinline]] void* operator new(std::size_t bytes) {
  heap_bytes_asked_for += bytes;
  if (void* memory = std::malloc(bytes > 0 ? bytes : 1)) return memory;
  throw std::bad_alloc{};
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }

#endif

std::size_t sidestep::sim::bytes_allocated_by(const std::function<void()>& work) {
  const std::size_t before = heap_bytes_asked_for;
  work();
  return heap_bytes_asked_for - before;
}
