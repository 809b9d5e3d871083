#include <algorithm>

#include "backends/common/json_reader.h"
#include "backends/common/text.h"
#include "bridge/access/audit_search.h"
#include "bridge/cli/commands.h"
#include "bridge/cli/table.h"

namespace erp_bridge::cli {
namespace {

Row row_of(const std::string& line) {
  const JsonDocument document = JsonDocument::parse(line, {.depth = 128});
  const JsonView entry = document.root();
  // excerpt() also keeps a caller's control characters from the terminal.
  const auto cell = [&](std::string_view key, size_t width) -> Cell {
    const JsonView value = entry[key];
    if (value.is_null()) return {};
    return {excerpt(value.is_string() ? std::string(value.string()) : value.dump(), width),
            value.is_number()};
  };
  return {cell("time", 24), cell("user", 40),        cell("tool", 30),      cell("status", 10),
          cell("rows", 10), cell("duration_ms", 12), cell("arguments", 60), cell("reason", 100)};
}

void print_table(const std::vector<std::string>& lines) {
  std::vector<Row> rows = {{{"time"},
                            {"user"},
                            {"tool"},
                            {"status"},
                            {"rows", true},
                            {"ms", true},
                            {"arguments"},
                            {"reason"}}};
  std::ranges::transform(lines, std::back_inserter(rows), row_of);
  fmt::print("{}", table_with_header(std::move(rows)));
}

}  // namespace

int audit(const Settings& settings, const AuditCommandOptions& options) {
  AuditFilter filter = options.filter;
  for (std::string* time : {&filter.since, &filter.until}) {
    if (!time->empty()) *time = audit_time(*time);
  }
  // A program that reads the JSON must not take a part for the whole.
  const size_t limit = options.limit.value_or(options.json ? 0 : kAuditTableRows);
  std::vector<std::string> lines;
  bool more = false;
  const size_t damaged = search_audit_log(settings.audit_log, filter, [&](std::string_view line) {
    more = limit != 0 && lines.size() == limit;
    if (!more) lines.emplace_back(line);
    return !more;
  });
  std::ranges::reverse(lines);

  // Or else the wrong folder would read as "nothing happened".
  if (lines.empty() && !std::filesystem::exists(settings.audit_log)) {
    fmt::print(stderr,
               "There is no {} yet. To read a server's log, give the same --config and "
               "--data-dir as it has.\n",
               settings.audit_log.string());
  } else if (options.json) {
    for (const std::string& line : lines) fmt::print("{}\n", line);
  } else if (lines.empty()) {
    fmt::print("No line of {} matches.\n", settings.audit_log.string());
  } else {
    print_table(lines);
  }
  std::fflush(stdout);
  if (more) fmt::print(stderr, "These are the newest {}; --limit 0 shows all.\n", limit);
  if (damaged > 0) fmt::print(stderr, "Damaged lines passed over: {}.\n", damaged);
  return 0;
}

}  // namespace erp_bridge::cli
