#include "backends/sql/rows.h"

#include <fmt/compile.h>

#include <array>
#include <charconv>
#include <cmath>

#include "backends/common/text.h"

namespace erp_bridge::sql {
namespace {

constexpr int64_t kLargestExactInteger = int64_t{1} << 53;
// Text is read this far past its cut, so that a detail which the cut splits is still found.
constexpr size_t kLookAhead = 320;

const ExposedColumn* origin_of(std::string_view name, size_t position, const Usage& usage) {
  const std::string lower = ascii_lower(name);
  const auto has_name = [&](const Lineage& each) {
    return each.name == name || each.name == lower;
  };
  if (position < usage.columns.size()) {
    const Lineage& there = usage.columns[position];
    if (there.name.empty() || has_name(there)) return there.origin;
  }
  const auto found = std::ranges::find_if(usage.columns, has_name);
  return found == usage.columns.end() ? nullptr : found->origin;
}

std::string_view significant_digits(std::string_view numeral, std::string& digits) {
  digits.clear();
  std::ranges::copy_if(numeral.substr(0, numeral.find('e')), std::back_inserter(digits), is_digit);
  const size_t first = digits.find_first_not_of('0');
  if (first == std::string::npos) return {};
  return std::string_view(digits).substr(first, digits.find_last_not_of('0') - first + 1);
}

// Whether a client that reads JSON numbers as doubles gets the same digits back.
bool fits_double(std::string_view numeral) {
  constexpr size_t kAlwaysFits = 15;
  if (numeral.empty() || !is_digit(numeral.back())) return false;
  if (numeral.size() <= kAlwaysFits) return true;
  double value = 0;
  if (std::from_chars(numeral.begin(), numeral.end(), value).ec != std::errc()) return false;
  if (std::abs(value) > kLargestExactInteger && numeral.find('e') == std::string_view::npos) {
    return false;
  }
  std::string given;
  std::string kept;
  return significant_digits(numeral, given) == significant_digits(fmt::format("{}", value), kept);
}

void write_real(JsonWriter& out, double value) {
  if (std::isinf(value)) {
    out.string(value > 0 ? "Infinity" : "-Infinity");
    return;
  }
  std::array<char, 32> digits;
  out.raw({digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("{}"), value)});
}

// A contact detail has an @ or many digits, and a key is one long word. Dates and masks are too
// common to search.
bool may_hold_detail(std::string_view text) {
  constexpr size_t kFewestDigits = 7;
  constexpr size_t kLongestTimestamp = 19;
  constexpr size_t kShortestKey = 16;
  size_t digits = 0;
  size_t word = 0;
  for (const char& c : text) {
    if (c == '@' && !std::string_view(text.begin(), &c).ends_with("***")) return true;
    if (is_digit(c)) ++digits;
    if (text.size() < kShortestKey) continue;
    word = is_alphanumeric(c) || c == '_' || c == '-' ? word + 1 : 0;
    if (word == kShortestKey) return true;
  }
  if (digits < kFewestDigits) return false;
  const bool is_date = text.size() >= 10 && text.size() <= kLongestTimestamp && text[4] == '-' &&
                       text[7] == '-' &&
                       (text.size() == 10 || (text.size() > 13 && text[13] == ':'));
  return !is_date;
}

}  // namespace

std::string_view Result::row(size_t index) const {
  const size_t start = index == 0 ? 0 : row_ends[index - 1] + 1;  // past the comma
  return std::string_view(json).substr(start, row_ends[index] - start);
}

RowWriter::RowWriter(const Query& query, const privacy::Policy& policy,
                     std::span<const std::string_view> names, const Usage& usage)
    : query_(query), policy_(policy) {
  constexpr size_t kAroundColumn = 36;
  constexpr size_t kAroundRows = 100;
  size_t header = kAroundRows;
  origins_.reserve(names.size());
  result_.columns.reserve(names.size());
  for (const std::string_view name : names) {
    const ExposedColumn* origin = origins_.emplace_back(origin_of(name, origins_.size(), usage));
    ResultColumn& column = result_.columns.emplace_back(ResultColumn{std::string(name)});
    if (origin != nullptr && origin->is_protected())
      column.protection = privacy::Treatment::kMasked;
    header += name.size() + kAroundColumn;
  }
  room_for_row_ = query.max_bytes - std::min(header, query.max_bytes);
}

size_t RowWriter::longest_text(const Query& query) { return query.max_bytes / 4 + kLookAhead; }

bool RowWriter::add(std::span<const Cell> row) {
  constexpr size_t kShortestCut = 16;
  const size_t start = out_.size();
  if (std::ssize(result_.row_ends) >= query_.limit || start > query_.max_bytes) return false;
  // Texts are cut shorter until the row would fit on a page of its own.
  for (size_t longest = longest_text(query_) - kLookAhead;; longest /= 2) {
    out_.begin_array();
    for (size_t i = 0; i < row.size(); ++i) {
      const Cell& cell = row[i];
      switch (cell.kind) {
        case Cell::Kind::kNull: out_.null(); break;
        case Cell::Kind::kBoolean: out_.boolean(cell.integer != 0); break;
        case Cell::Kind::kReal: write_real(out_, cell.real); break;
        case Cell::Kind::kPlainText: out_.string(cell.text); break;
        case Cell::Kind::kText: write_text(cell.text, i, longest); break;
        case Cell::Kind::kBlob: out_.string(fmt::format("<binary, {} bytes>", cell.integer)); break;
        case Cell::Kind::kNumeral:
          fits_double(cell.text) ? out_.raw(cell.text) : out_.string(cell.text);
          break;
        case Cell::Kind::kInteger:
          cell.integer > kLargestExactInteger || cell.integer < -kLargestExactInteger
              ? out_.string(std::to_string(cell.integer))
              : out_.integer(cell.integer);
          break;
      }
    }
    out_.end_array();
    if (out_.size() - start <= room_for_row_ || longest <= kShortestCut) break;
    out_.rewind(start);
  }
  result_.row_ends.push_back(out_.size());
  return true;
}

void RowWriter::write_text(std::string_view text, size_t column, size_t longest) {
  const ExposedColumn* origin = origins_[column];
  if (text.size() <= longest && !may_hold_detail(text)) {
    out_.string(text);
    return;
  }
  scratch_ = text.substr(0, longest + kLookAhead);
  if (origin != nullptr && origin->is_revealed()) {
    privacy::mask_free_text(scratch_, {.emails = false, .phones = false, .bank_accounts = false});
  } else if (origin != nullptr) {
    policy_.scrub(scratch_, origin->column->name);
  } else {
    policy_.scrub(scratch_);
  }
  if (text.size() > longest) {
    // Masks are shorter than what they hide, and must not pull the unchecked end into view.
    const size_t unchecked = text.size() > longest + kLookAhead ? kLookAhead : 0;
    size_t cut = std::min(longest, scratch_.size() - std::min(unchecked, scratch_.size()));
    while (cut > 0 && (scratch_[cut] & 0xC0) == 0x80) --cut;
    scratch_.resize(cut);
    scratch_ += "… [truncated]";
  }
  out_.string(scratch_);
}

Result RowWriter::finish(bool more) {
  result_.json = out_.take();
  result_.more = more;
  return std::move(result_);
}

}  // namespace erp_bridge::sql
