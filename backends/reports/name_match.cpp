#include "backends/reports/name_match.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <utility>

#include "backends/common/fields.h"
#include "backends/common/text.h"

namespace erp_bridge::reports {
namespace {

std::vector<std::string> words_of(std::string_view text) {
  // Letters that have no accent to strip, and marks that are inside a word.
  constexpr auto kSpellings =
      std::to_array<std::pair<std::string_view, std::string_view>>({{"ø", "o"},
                                                                    {"æ", "ae"},
                                                                    {"œ", "oe"},
                                                                    {"ł", "l"},
                                                                    {"đ", "d"},
                                                                    {"ı", "i"},
                                                                    {"’", ""},
                                                                    {"–", " "}});
  std::string plain = fold(text);
  if (!std::ranges::all_of(plain, is_ascii)) {
    for (const auto& [letter, spelling] : kSpellings) plain = replace_all(plain, letter, spelling);
  }
  std::vector<std::string> words(1);
  for (const char c : plain) {
    if (is_alphanumeric(c) || !is_ascii(c)) {
      words.back() += c;
    } else if (c != '\'' && !words.back().empty()) {
      words.emplace_back();
    }
  }
  if (words.back().empty()) words.pop_back();
  return words;
}

// Letters added, dropped, replaced or swapped with a neighbour.
size_t typos_between(std::string_view a, std::string_view b) {
  const size_t width = b.size() + 1;
  std::vector<size_t> table((a.size() + 1) * width);
  std::iota(table.begin(), table.begin() + static_cast<ptrdiff_t>(width), size_t{0});
  for (size_t i = 1; i <= a.size(); ++i) {
    table[i * width] = i;
    for (size_t j = 1; j < width; ++j) {
      const size_t at = i * width + j;
      table[at] = std::min({table[at - 1] + 1, table[at - width] + 1,
                            table[at - width - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        table[at] = std::min(table[at], table[at - 2 * width - 2] + 1);
      }
    }
  }
  return table.back();
}

// Each letter that `b` lacks costs a typo, which rules out most words without the table.
bool may_be_within(size_t typos, std::string_view a, std::string_view b) {
  const auto letters_of = [](std::string_view word) {
    uint64_t bits = 0;
    for (const char c : word) bits |= uint64_t{1} << (c & 63);
    return bits;
  };
  return std::cmp_less_equal(std::popcount(letters_of(a) & ~letters_of(b)), typos);
}

double likeness(std::string_view typed, std::string_view word) {
  if (typed == word) return 1;
  if (typed.size() > 1 && word.starts_with(typed)) return 0.9;
  if (std::ranges::all_of(typed, is_digit) || !may_be_within(2, typed, word)) return 0;
  const size_t longer = std::max(typed.size(), word.size());
  const size_t allowed = longer >= 8 ? 2 : longer >= 4 ? 1 : 0;
  if (longer - std::min(typed.size(), word.size()) <= allowed) {
    const size_t typos = typos_between(typed, word);
    if (typos <= allowed) return 0.95 - 0.15 * static_cast<double>(typos);
  }
  const bool is_inside =
      (typed.size() >= 4 || !is_ascii(typed[0])) && word.find(typed) != std::string_view::npos;
  if (is_inside) return 0.7;
  const bool begins_it =
      typed.size() >= 6 && typos_between(typed, word.substr(0, typed.size())) == 1;
  return begins_it ? 0.6 : 0;
}

// People add these to a name, or leave them out, as they please.
bool is_dispensable(std::string_view word) {
  constexpr auto kWords = names("the", "and", "und", "et", "co", "company", "corp", "corporation",
                                "inc", "llc", "ltd", "limited", "plc", "gmbh", "ag", "kg", "sa",
                                "sarl", "sas", "srl", "spa", "sl", "bv", "nv", "ab", "oy");
  return std::ranges::count(kWords, word) > 0;
}

}  // namespace

NameMatcher::NameMatcher(std::string_view typed)
    : words_(words_of(typed)), joined_(join(words_, "")) {}

double NameMatcher::score(std::string_view name) const {
  const std::vector<std::string> words = words_of(name);
  if (words_.empty() || words.empty()) return 0;
  double sum = 0;
  size_t found = 0;
  bool is_missing_one = false;
  bool has_substance = std::ranges::all_of(words_, is_dispensable);
  for (const std::string& typed : words_) {
    double best = 0;
    for (const std::string& word : words) best = std::max(best, likeness(typed, word));
    sum += best;
    found += best > 0 ? 1 : 0;
    if (!is_dispensable(typed)) (best > 0 ? has_substance : is_missing_one) = true;
  }
  if (is_missing_one || !has_substance) {
    // The spaces may be elsewhere: "north wind" for Northwind.
    const bool has_digit = std::ranges::any_of(joined_, is_digit);
    const double whole = likeness(joined_, join(words, ""));
    return has_digit && whole < 1 ? 0 : 0.9 * whole;
  }
  const double covered =
      std::min(1.0, static_cast<double>(found) / static_cast<double>(words.size()));
  return sum / static_cast<double>(words_.size()) * (0.9 + 0.1 * covered);
}

}  // namespace erp_bridge::reports
