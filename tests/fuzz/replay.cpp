// Runs a target on each seed in a file, without libFuzzer. A line of %% stands between two seeds.

#include "backends/common/text.h"
#include "tests/fuzz/target.h"
#include "tests/support/paths.h"

int main(int /*argc*/, char** argv) {
  using namespace erp_bridge;
  constexpr std::string_view kBetween = "\n%%\n";
  const std::string seeds = test::contents_of(argv[1]);
  for (size_t start = 0, end = 0; start < seeds.size(); start = end + kBetween.size()) {
    end = std::min(seeds.find(kBetween, start), seeds.size());
    const std::string_view seed = std::string_view(seeds).substr(start, end - start);
    fmt::print(stderr, "{}\n", excerpt(seed, 200));
    fuzz::check(seed);
  }
}
