#include "backends/sheets/range_reader.h"

#include <algorithm>

#include "backends/common/error.h"
#include "backends/common/text.h"
#include "backends/sheets/protection.h"
#include "backends/sheets/range_names.h"

namespace erp_bridge::sheets {
namespace {

using privacy::Treatment;

// So that notes and messages leave room for rows.
std::string first_few(const std::vector<std::string>& items, size_t most = 12) {
  if (items.size() <= most) return join(items);
  return fmt::format("{} and {} more", join(std::span(items).first(most)), items.size() - most);
}

[[noreturn]] void refuse_hidden(const Tab& tab, std::string_view reason) {
  throw Refusal("The sheet '{}' is hidden because {}; its owner can name it in PII_REVEAL.",
                tab.name, reason);
}

class PageCutter {
 public:
  PageCutter(const Sheet& sheet, const Target& target, const privacy::Policy& policy)
      : sheet_(sheet),
        tab_(*target.tab),
        area_(target.area),
        policy_(policy),
        protection_(tab_, policy) {}

  RangePage cut(const RangeQuery& query, size_t max_bytes) {
    page_.sheet = tab_.name;
    const Table* table = sheet_.main_table(area_);
    if (table == nullptr && sheet_.tables.empty()) page_.notes.emplace_back("The sheet is empty.");
    note_other_tables(table);
    if (table == nullptr) return std::move(page_);
    if (const auto reason = protection_.why_hidden(*table)) refuse_hidden(tab_, *reason);

    if (!table->title.empty()) policy_.scrub(page_.title.emplace(table->title));
    std::ranges::copy(table->notes, std::back_inserter(page_.notes));
    choose_columns(*table);
    const std::span<const uint32_t> lines = choose_lines(*table);
    page_.total = std::ssize(lines);
    size_t bytes = 0;
    for (const uint32_t line :
         lines.subspan(static_cast<size_t>(std::min(query.offset, page_.total)))) {
      if (std::ssize(page_.rows) == query.limit || bytes > max_bytes) break;
      std::vector<Value>& row = page_.rows.emplace_back();
      row.reserve(chosen_.size());
      for (const Chosen& column : chosen_) {
        row.push_back(value_at(line, column));
        bytes += 1 + (row.back().text ? row.back().text->size() : 0);
      }
    }
    return std::move(page_);
  }

 private:
  struct Chosen {
    uint32_t position = 0;
    privacy::Column subject;
    privacy::Decision decision;
  };

  void note_other_tables(const Table* read) {
    std::vector<std::string> others;
    for (const Table& table : sheet_.tables) {
      const bool is_only_a_title = table.is_preamble && table.columns.size() == 1;
      const bool was_asked_for = read == nullptr || !sheet_.within(table.lines, area_).empty();
      if (&table != read && was_asked_for && !is_only_a_title)
        others.push_back(table.area.to_string());
    }
    if (others.empty()) return;
    page_.notes.push_back(
        read == nullptr
            ? fmt::format("The range is empty. The sheet's cells are in {}.", first_few(others))
            : fmt::format("These rows are from the table in {}. The sheet has more in {}: read "
                          "that as a range of its own.",
                          read->area.to_string(), first_few(others)));
  }

  void choose_columns(const Table& table) {
    constexpr size_t kMostNotes = 16;
    std::vector<std::string> blocked;
    for (const Column& column : table.columns) {
      if (!area_.has_column(column.position)) continue;
      std::string name = column.name;
      policy_.scrub(name);
      const privacy::Column subject = protection_.subject(column);
      const privacy::Decision decision = policy_.decide(subject);
      const Treatment treatment = decision.treatment;
      if (treatment == Treatment::kBlocked) {
        blocked.push_back(name);
        continue;
      }
      chosen_.push_back({column.position, subject, decision});
      if (treatment == Treatment::kMasked) {
        page_.columns.push_back({.name = name, .protection = treatment});
        continue;
      }
      if (!column.problem.empty())
        throw Error("Cannot read the sheet '{}': {}", tab_.name, column.problem);
      page_.columns.push_back({name, column.type});
      if (!column.unit.empty()) page_.columns.back().unit = column.unit;
      for (const std::string& note : column.notes) {
        if (page_.notes.size() < kMostNotes)
          page_.notes.push_back(fmt::format("Column '{}' {}.", name, note));
      }
    }
    if (blocked.empty()) return;
    if (chosen_.empty())
      throw Refusal("The privacy policy blocks all of this range: {}.", first_few(blocked));
    page_.notes.push_back(fmt::format("Left out by the privacy policy: {}.", first_few(blocked)));
  }

  // Totals are given only when they are all that the range holds.
  std::span<const uint32_t> choose_lines(const Table& table) {
    const auto records = sheet_.within(table.lines, area_);
    const auto totals = sheet_.within(table.total_lines, area_);
    if (records.empty()) return totals;
    if (totals.empty()) return records;
    std::vector<std::string> rows;
    for (const uint32_t line : totals)
      rows.push_back(fmt::format("{0}:{0}", sheet_.grid.row_of(line)));
    page_.notes.push_back(fmt::format(
        "Total rows are left out, so that nothing counts twice. Each can be read as a range: {}.",
        first_few(rows)));
    return records;
  }

  Value value_at(uint32_t line, const Chosen& column) const {
    constexpr size_t kShortestCardNumber = 15;
    const Cell* cell = sheet_.grid.find(line, column.position);
    if (cell == nullptr) return {};
    const std::string_view text = sheet_.grid.text(*cell);
    Value value{cell->kind, std::string(text)};
    const bool may_be_card =
        text.size() >= kShortestCardNumber && std::ranges::all_of(text, is_digit);
    if (column.decision.treatment == Treatment::kMasked || cell->kind == Kind::kText ||
        may_be_card) {
      policy_.apply(column.subject, column.decision, value.text);
      if (value.text != text) value.kind = Kind::kText;
    }
    return value;
  }

  const Sheet& sheet_;
  const Tab& tab_;
  const Area area_;
  const privacy::Policy& policy_;
  const Protection protection_;
  std::vector<Chosen> chosen_;
  RangePage page_;
};

RangePage read_target(Library& library, const Target& target, const RangeQuery& query,
                      size_t max_bytes, const privacy::Policy& policy, const Deadline& deadline,
                      Library::Age age) {
  const Tab& tab = *target.tab;
  if (const auto reason = Protection(tab, policy).why_hidden()) refuse_hidden(tab, *reason);
  return PageCutter(*library.sheet(tab, deadline, age), target, policy).cut(query, max_bytes);
}

// A workbook's name gives its first tab, which must not pass for all of it.
void note_other_tabs(RangePage& page, const Tab& read, const std::vector<Tab>& tabs,
                     const privacy::Policy& policy) {
  std::vector<std::string> others;
  for (const Tab& tab : tabs) {
    if (&tab != &read && tab.file == read.file && !Protection(tab, policy).why_hidden())
      others.push_back(tab.name);
  }
  if (!others.empty())
    page.notes.push_back(fmt::format("This is only the workbook's first tab. The others are: {}.",
                                     first_few(others)));
}

}  // namespace

RangePage read_range(const Libraries& libraries, const RangeQuery& query, size_t max_bytes,
                     const privacy::Policy& policy, const Deadline& deadline) {
  const auto age = query.offset > 0 ? Library::Age::kRecent : Library::Age::kFresh;
  std::vector<std::string> known;
  std::string failures;
  for (const std::shared_ptr<Library>& library : libraries) {
    std::vector<Tab> tabs;
    try {
      tabs = library->tabs(deadline, age);
    } catch (const Error& error) {  // a source that is down must not hide the other
      failures += (failures.empty() ? "" : " ") + std::string(error.what());
    }
    if (const std::optional<Target> target = resolve(query.range, tabs)) {
      RangePage page = read_target(*library, *target, query, max_bytes, policy, deadline, age);
      if (!failures.empty())
        page.notes.push_back(fmt::format("This is from {}. {}", library->place(), failures));
      if (target->area == Area() &&
          fold(query.range).find(fold(target->tab->title)) == std::string::npos) {
        note_other_tabs(page, *target->tab, tabs, policy);
      }
      return page;
    }
    for (const Tab& tab : tabs) {
      if (Protection(tab, policy).why_hidden()) continue;
      known.push_back(tab.name);
      for (const NamedRange& range : tab.ranges) known.push_back(range.name);
    }
  }
  const std::string listing =
      known.empty() ? "" : " The sheets and named ranges are: " + first_few(known, 200) + ".";
  if (!failures.empty()) throw Error("{}{}", failures, listing);
  const std::string name = unquote_name(query.range.substr(0, query.range.rfind('!')));
  throw Refusal("There is no sheet or named range '{}'.{}{}", excerpt(name),
                did_you_mean(name, {known.begin(), known.end()}),
                known.empty() ? " There are none in " + libraries.front()->place() + "." : listing);
}

}  // namespace erp_bridge::sheets
