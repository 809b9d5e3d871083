// What libFuzzer calls.

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "tests/fuzz/target.h"

// Debian's libfmt has what this calls only under g++'s name for it, which is not clang's.
template char* fmt::vformat_to(char*, fmt::string_view, fmt::format_args);

namespace {

std::string_view text_of(const uint8_t* data, size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

// A few words, perhaps none, from one separator to another.
std::string_view some_words(std::string_view text, std::minstd_rand& random) {
  const auto boundary = [&](size_t from) {
    return std::min(text.find_first_of(" ,\n", from), text.size());
  };
  const size_t start = boundary(random() % (text.size() + 1));
  size_t end = start;
  for (auto words = random() % (random() % 4 == 0 ? 12 : 3); words > 0; --words) {
    end = boundary(end + 1);
  }
  return text.substr(start, end - start);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  erp_bridge::fuzz::check(text_of(data, size));
  return 0;
}

// Swapping whole words keeps far more SQL and JSON well-formed than swapping bytes does.
extern "C" size_t LLVMFuzzerCustomCrossOver(const uint8_t* data, size_t size, const uint8_t* other,
                                            size_t other_size, uint8_t* out, size_t room,
                                            unsigned seed) {
  std::minstd_rand random(seed);
  const std::string_view text = text_of(data, size);
  const std::string_view replaced = some_words(text, random);
  std::string mixed(text.begin(), replaced.begin());
  mixed.append(some_words(text_of(other, other_size), random)).append(replaced.end(), text.end());
  return mixed.copy(reinterpret_cast<char*>(out), room);
}
// NOLINTEND(readability-identifier-naming)
