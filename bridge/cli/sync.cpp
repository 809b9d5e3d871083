#include <unistd.h>

#include "backends/common/text.h"
#include "bridge/cli/commands.h"
#include "bridge/tools/erp_tools.h"

namespace erp_bridge::cli {
namespace {

void draw_bar(int64_t done, int64_t total) {
  constexpr int64_t kWidth = 30;
  const auto filled = static_cast<size_t>(done * kWidth / std::max<int64_t>(total, 1));
  fmt::print(stderr, "\r[{:<{}}] {} of {} records", std::string(filled, '#'), kWidth, done, total);
}

void print_summary(const erp::Snapshot& snapshot, int64_t rows) {
  std::vector<std::string> counts;
  sqlite::Database database = snapshot.open();
  for (const erp::Collection each : erp::kCollections) {
    if (snapshot.books.of(each).missing) continue;
    const int64_t count =
        database.integer_of(fmt::format("SELECT count(*) FROM erp_{}", name_of(each)));
    counts.push_back(fmt::format("{} {}", count, name_of(each)));
  }
  fmt::print("The mirror of {} is as of {}, after reading {} rows.\nIt holds {}.\n",
             excerpt(snapshot.books.company.value_or("the ERP")), snapshot.as_of, rows,
             counts.empty() ? "nothing" : join(counts));
  for (const std::string& gap : snapshot.gaps()) fmt::print("{}\n", gap);
}

}  // namespace

int sync(const Settings& settings, bool from_scratch) {
  const std::optional<ErpSource> source = erp_source(settings);
  if (!source) throw Error("There is no ERP to mirror; set BACKEND_URL, or try --demo.");
  const bool on_terminal = ::isatty(STDERR_FILENO) != 0;
  const char* const wipe_bar = on_terminal ? "\r\033[K" : "";
  try {
    const int64_t rows = source->mirror->sync(from_scratch, [&](int64_t done, int64_t total) {
      if (on_terminal) draw_bar(done, total);
    });
    fmt::print(stderr, "{}", wipe_bar);
    print_summary(source->mirror->current().value(), rows);
    return 0;
  } catch (const Error& error) {
    fmt::print(stderr, "{}{}\n", wipe_bar, error.what());
    return kFailed;
  }
}

}  // namespace erp_bridge::cli
