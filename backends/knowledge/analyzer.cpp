#include "backends/knowledge/analyzer.h"

#include <libstemmer.h>
#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <new>

#include "backends/common/text.h"
#include "backends/knowledge/vocabulary.h"

namespace erp_bridge::knowledge {
namespace {

using namespace std::literals;

constexpr size_t kLongestWord = 60;  // in bytes; anything longer is an identifier or encoded data
constexpr size_t kMostRememberedWords = 100'000;

// kAlone is for the scripts that put no spaces between words: each character counts as one.
enum class Kind { kOther, kLetter, kDigit, kAlone };

struct Character {
  Kind kind = Kind::kOther;
  size_t length = 1;
};

Character first_of(std::string_view text) {
  const char first = text.front();
  if (is_letter(first)) return {Kind::kLetter};
  if (is_ascii(first)) return {is_digit(first) ? Kind::kDigit : Kind::kOther};
  utf8proc_int32_t code = 0;
  const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                       std::ssize(text), &code);
  if (length < 0) return {};
  const auto category = utf8proc_category(code);
  const bool is_in_word = category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_ND;
  const Kind kind = utf8proc_charwidth(code) == 2 ? Kind::kAlone : Kind::kLetter;
  return {is_in_word ? kind : Kind::kOther, static_cast<size_t>(length)};
}

size_t run_length(std::string_view text, Kind kind) {
  size_t length = 0;
  while (length < text.size()) {
    const Character next = first_of(text.substr(length));
    if (next.kind != kind) break;
    length += next.length;
  }
  return length;
}

// The length of what says nothing at the start of `text`: an address, a tag, the end of "we've".
size_t noise_length(std::string_view text, bool after_word) {
  if (text.starts_with("http://") || text.starts_with("https://")) {
    return std::min(text.find_first_of(" \t\n)>"), text.size());
  }
  if (text.front() == '<') {
    const size_t name = text.starts_with("</") ? 2 : 1;
    const size_t end = name + run_length(text.substr(name, 10), Kind::kLetter);
    return end > name && text.substr(end).starts_with('>') ? end + 1 : 0;
  }
  const size_t mark = text.front() == '\'' ? 1 : text.starts_with("’") ? "’"sv.size() : 0;
  if (mark == 0 || !after_word) return 0;
  const auto ending = text.substr(mark, run_length(text.substr(mark, 3), Kind::kLetter));
  constexpr std::array kEndings = {"s"sv, "t"sv, "d"sv, "m"sv, "ll"sv, "re"sv, "ve"sv};
  return std::ranges::count(kEndings, ending) > 0 ? mark + ending.size() : 0;
}

// "e-mail", "wi-fi" and "co-worker" are as often written without the hyphen.
size_t prefix_length(std::string_view text) {
  for (const std::string_view prefix : {"e-"sv, "wi-"sv, "co-"sv}) {
    if (text.size() > prefix.size() && text.starts_with(prefix) && is_letter(text[prefix.size()])) {
      return prefix.size();
    }
  }
  return 0;
}

// The stemmer knows American spelling only.
std::string americanized(std::string word) {
  struct Ending {
    std::string_view british, american;
    size_t after;  // letters before it, at least: "raise" and "hour" stay
  };
  static constexpr Ending kEndings[] = {
      {"ise", "ize", 4},     {"ised", "ized", 4},       {"ises", "izes", 4},
      {"ising", "izing", 4}, {"isation", "ization", 4}, {"isations", "izations", 4},
      {"our", "or", 3},      {"ours", "ors", 3},        {"oured", "ored", 3}};
  for (const auto& [british, american, after] : kEndings) {
    if (word.size() >= british.size() + after && word.ends_with(british)) {
      return word.replace(word.size() - british.size(), british.size(), american);
    }
  }
  return word;
}

// The base of each irregular form, and "" for each stop word.
const std::unordered_map<std::string_view, std::string_view>& exceptions() {
  static const auto table = [] {
    std::unordered_map<std::string_view, std::string_view> bases;
    for (const auto list : {vocabulary::kStopWords, vocabulary::kForeignStopWords}) {
      for (const auto word : split(list, ' ')) bases[word] = "";
    }
    for (const auto pair : split(vocabulary::kIrregularForms, ',')) {
      const auto words = split(pair, ' ');
      bases[words.front()] = words.back();
    }
    return bases;
  }();
  return table;
}

}  // namespace

std::vector<std::string> words_of(std::string_view text) {
  const std::string folded = fold(text);
  std::vector<std::string> words;
  bool after_word = false;
  for (std::string_view rest = folded; !rest.empty();) {
    const Character first = first_of(rest);
    const size_t noise = noise_length(rest, after_word);
    after_word = noise == 0 && first.kind != Kind::kOther;
    if (!after_word) {
      rest.remove_prefix(std::max(noise, first.length));
      continue;
    }
    const size_t prefix = prefix_length(rest);
    const size_t length = first.kind == Kind::kAlone
                              ? first.length
                              : prefix + run_length(rest.substr(prefix), first.kind);
    if (length <= kLongestWord) {
      std::string& word = words.emplace_back(rest.substr(0, length));
      if (prefix > 0) word.erase(prefix - 1, 1);
    }
    rest.remove_prefix(length);
  }
  return words;
}

Analyzer::Analyzer() : stemmer_(sb_stemmer_new("english", "UTF_8"), sb_stemmer_delete) {
  if (!stemmer_) throw std::bad_alloc();
}

std::string Analyzer::term_of(const std::string& word) {
  if (const auto known = terms_.find(word); known != terms_.end()) return known->second;
  if (terms_.size() >= kMostRememberedWords) terms_.clear();
  const auto exception = exceptions().find(word);
  const std::string base =
      exception == exceptions().end() ? americanized(word) : std::string(exception->second);
  const sb_symbol* stem =
      sb_stemmer_stem(stemmer_.get(), reinterpret_cast<const sb_symbol*>(base.data()),
                      static_cast<int>(base.size()));
  if (stem == nullptr) throw std::bad_alloc();
  return terms_[word].assign(reinterpret_cast<const char*>(stem),
                             static_cast<size_t>(sb_stemmer_length(stemmer_.get())));
}

std::vector<std::string> Analyzer::terms_of(std::string_view text) {
  std::vector<std::string> terms = words_of(text);
  for (std::string& term : terms) term = term_of(term);
  std::erase(terms, "");
  return terms;
}

}  // namespace erp_bridge::knowledge
