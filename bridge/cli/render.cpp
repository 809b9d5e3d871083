#include "bridge/cli/render.h"

#include <algorithm>
#include <cmath>

#include "backends/common/fields.h"
#include "backends/common/text.h"
#include "bridge/cli/json_tree.h"
#include "bridge/cli/table.h"

namespace erp_bridge::cli {
namespace {

using Kind = JsonTree::Kind;

// Past this, a table's rows would wrap, and each is shown as a block instead.
constexpr size_t kWidestCell = 120;

Cell cell_of(const JsonTree& value) {
  if (value.is_scalar()) return {excerpt(value.text, SIZE_MAX), value.kind == Kind::kNumber};
  if (value.kind == Kind::kList && !std::ranges::all_of(value.children, &JsonTree::is_scalar)) {
    return {"[" + std::to_string(value.children.size()) + "]", true};
  }
  std::vector<std::string> parts;
  parts.reserve(value.children.size());
  for (const JsonTree& child : value.children) {
    parts.push_back((child.name.empty() ? "" : excerpt(child.name) + "=") + cell_of(child).text);
  }
  return {join(parts)};
}

// Records leave out empty members, so a name goes in after the one that it was seen to follow.
std::vector<std::string> member_names(const JsonTree& records) {
  std::vector<std::string> names;
  for (const JsonTree& record : records.children) {
    auto next = names.begin();
    for (const JsonTree& member : record.children) {
      const auto found = std::ranges::find(names, member.name);
      next = (found != names.end() ? found : names.insert(next, member.name)) + 1;
    }
  }
  return names;
}

// Rows that are plain lists take their header from the result's `columns`.
std::vector<Row> rows_of(const JsonTree& list, const JsonTree& columns) {
  const bool are_records = list.children.front().kind == Kind::kObject;
  std::vector<std::string> header = are_records ? member_names(list) : std::vector<std::string>();
  if (!are_records) {
    for (const JsonTree& column : columns.children) header.push_back(column["name"].text);
  }
  std::vector<Row> rows(1);
  for (const std::string& name : header) rows.front().push_back({excerpt(name)});
  for (const JsonTree& item : list.children) {
    Row& row = rows.emplace_back();
    for (size_t i = 0; i < (are_records ? header.size() : item.children.size()); ++i) {
      row.push_back(cell_of(are_records ? item[header[i]] : item.children[i]));
    }
  }
  return rows;
}

std::string as_blocks(const std::vector<Row>& rows) {
  std::vector<std::string> blocks;
  for (size_t i = 1; i < rows.size(); ++i) {
    std::vector<Row> block;
    for (size_t j = 0; j < std::min(rows[i].size(), rows.front().size()); ++j) {
      block.push_back({rows.front()[j], {rows[i][j].text}});
    }
    blocks.push_back(align(block));
  }
  return join(blocks, "\n");
}

// A cell for each row after the first `skipped`. Amounts below zero get a lighter bar.
void add_bars(std::vector<Row>& rows, size_t skipped, const std::vector<double>& amounts) {
  constexpr double kEighths = 24 * 8;
  constexpr auto kParts = names("", "▏", "▎", "▍", "▌", "▋", "▊", "▉");
  double largest = 0;
  for (const double amount : amounts) largest = std::max(largest, std::abs(amount));
  if (largest == 0 || amounts.size() < 2) return;
  for (size_t i = 0; i < amounts.size(); ++i) {
    const auto length = static_cast<size_t>(std::ceil(std::abs(amounts[i]) / largest * kEighths));
    std::string bar;
    for (size_t cell = 0; cell < length / 8; ++cell) bar += amounts[i] < 0 ? "░" : "█";
    bar += amounts[i] < 0 && length % 8 > 0 ? "░" : kParts[length % 8];
    rows[skipped + i].push_back({bar});
  }
}

std::string render_buckets(const JsonTree& buckets) {
  std::vector<Row> rows;
  std::vector<double> amounts;
  for (const JsonTree& bucket : buckets.children) {
    rows.push_back({{bucket.name}, cell_of(bucket)});
    amounts.push_back(std::stod(bucket.text));
  }
  add_bars(rows, 0, amounts);
  return align(rows);
}

std::string render_list(const JsonTree& list, const JsonTree& columns) {
  std::vector<Row> rows = rows_of(list, columns);
  std::vector<double> revenues;
  for (const JsonTree& item : list.children) {
    if (item["revenue"].kind == Kind::kNumber) revenues.push_back(std::stod(item["revenue"].text));
  }
  if (list.name == "rows" && revenues.size() == list.children.size()) add_bars(rows, 1, revenues);
  const bool too_wide = std::ranges::any_of(rows, [](const Row& row) {
    return std::ranges::any_of(
        row, [](const Cell& cell) { return display_width(cell.text) > kWidestCell; });
  });
  return too_wide ? as_blocks(rows) : table_with_header(rows);
}

bool is_table(const JsonTree& value) {
  return value.kind == Kind::kList && !value.children.empty() &&
         !value.children.front().is_scalar();
}

}  // namespace

std::string render_result(std::string_view json) {
  const JsonTree result = JsonTree::parse(json);
  std::vector<std::string> sections;
  std::vector<Row> plain;
  for (const JsonTree& member : result.children) {
    const bool is_header_only = member.name == "columns" && !result["rows"].children.empty();
    if (is_header_only) continue;
    if (member.name == "buckets") {
      sections.push_back(render_buckets(member));
    } else if (is_table(member)) {
      sections.push_back(render_list(member, result["columns"]));
    } else {
      for (const JsonTree& part : member.children) {  // such as the lines of a preview
        if (is_table(part)) sections.push_back(render_list(part, result["columns"]));
      }
      const bool is_empty_list = member.kind == Kind::kList && member.children.empty();
      plain.push_back({{member.name}, {is_empty_list ? "(none)" : cell_of(member).text}});
    }
  }
  if (!plain.empty()) sections.push_back(align(plain));
  return join(sections, "\n");
}

}  // namespace erp_bridge::cli
