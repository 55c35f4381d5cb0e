#pragma once

// Defined where a sanitizer has taken over the heap.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define SIDESTEP_SANITIZED_HEAP
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define SIDESTEP_SANITIZED_HEAP
#endif
#endif
