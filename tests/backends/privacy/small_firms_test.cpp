#include <gtest/gtest.h>

#include <algorithm>

#include "backends/common/text.h"
#include "backends/privacy/subject.h"
#include "tests/support/paths.h"

namespace erp_bridge::privacy {
namespace {

struct LabelledColumn {
  char label = 0;
  std::string name;
  std::vector<std::string> values;

  ValueKind kind() const {
    const auto is_number = [](const std::string& value) {
      return value.find_first_not_of("0123456789.", value[0] == '-' ? 1 : 0) == std::string::npos &&
             std::ranges::count(value, '.') < 2 && (value[0] != '0' || !is_digit(value[1]));
    };
    return std::ranges::all_of(values, is_number) ? ValueKind::kNumber : ValueKind::kText;
  }
};

struct LabelledTable {
  std::string name;
  std::vector<LabelledColumn> columns;
};

std::vector<LabelledTable> labelled_tables() {
  const std::string text =
      test::contents_of(test::project_dir() / "tests/backends/privacy/small_firms.txt");
  std::vector<LabelledTable> tables;
  for (const std::string_view line : split(text, '\n')) {
    if (line.starts_with('[')) tables.push_back({std::string(line.substr(1, line.size() - 2))});
    if (line.find_first_of("+-!") != 0) continue;
    const size_t colon = line.find(':');
    LabelledColumn column{line[0], std::string(line.substr(2, colon - 2))};
    for (const auto value : split(line.substr(colon + 1), '|'))
      column.values.emplace_back(trim(value));
    tables.back().columns.push_back(std::move(column));
  }
  return tables;
}

char label_of(DataClass found) {
  if (found == DataClass::kSecret) return '!';
  return found == DataClass::kOrdinary || found == DataClass::kCustomerName ? '-' : '+';
}

TEST(Classifier, ProtectsWhatSmallFirmsKeepAndShowsTheirBusiness) {
  const std::vector<LabelledTable> tables = labelled_tables();
  ASSERT_GT(tables.size(), 40U);
  for (const LabelledTable& table : tables) {
    std::vector<ColumnEvidence> columns;
    columns.reserve(table.columns.size());
    for (const LabelledColumn& column : table.columns)
      columns.push_back({table.name, column.name, column.values, column.kind()});
    const Subject subject = subject_of_table(table.name, columns);
    for (size_t i = 0; i < columns.size(); ++i) {
      columns[i].subject = subject;
      const Classification found = classify(columns[i]);
      EXPECT_EQ(label_of(found.data_class), table.columns[i].label)
          << table.name << "." << columns[i].name << ": " << found.reason;
    }
  }
}

}  // namespace
}  // namespace erp_bridge::privacy
