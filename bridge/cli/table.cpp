#include "bridge/cli/table.h"

#include <algorithm>

#include "backends/common/text.h"

namespace erp_bridge::cli {
namespace {

std::vector<size_t> column_widths(const std::vector<Row>& rows) {
  std::vector<size_t> widths;
  for (const Row& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (size_t i = 0; i < row.size(); ++i) {
      widths[i] = std::max(widths[i], display_width(row[i].text));
    }
  }
  return widths;
}

}  // namespace

std::string align(const std::vector<Row>& rows, std::string_view indent) {
  const std::vector<size_t> widths = column_widths(rows);
  std::string text;
  for (const Row& row : rows) {
    std::string line(indent);
    for (size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - display_width(row[i].text), ' ');
      line += row[i].align_right ? padding + row[i].text : row[i].text + padding;
      line += "  ";
    }
    line.erase(line.find_last_not_of(' ') + 1);
    text.append(line).push_back('\n');
  }
  return text;
}

std::string table_with_header(std::vector<Row> rows) {
  Row rule;
  for (const size_t width : column_widths(rows)) rule.push_back({std::string(width, '-')});
  rows.insert(rows.begin() + 1, std::move(rule));
  return align(rows);
}

}  // namespace erp_bridge::cli
