#include "backends/sheets/total_label.h"

#include <algorithm>

#include "backends/common/fields.h"
#include "backends/common/text.h"
#include "backends/privacy/classifier_words.h"

namespace erp_bridge::sheets {

bool is_total_label(std::string_view text) {
  constexpr size_t kLongest = 40;
  static constexpr auto kWords =
      names("total", "totals", "subtotal", "sum", "totaal", "subtotaal", "totale", "totales",
            "totaux", "somme", "suma", "summe", "zwischensumme", "gesamt", "gesamtsumme",
            "gesamtergebnis", "insgesamt", "eindtotaal");
  // Every text cell comes through here, and its words' first letters rule most out.
  const auto may_start = [](std::string_view word) {
    constexpr uint32_t kInitials = [] {
      uint32_t bits = 0;
      for (const std::string_view known : kWords) bits |= 1U << (known[0] & 31);
      return bits;
    }();
    return (kInitials >> (word[0] & 31) & 1) != 0;
  };
  if (text.size() > kLongest) return false;
  while (!text.empty()) {
    const std::string_view word(text.begin(), std::ranges::find_if_not(text, is_letter));
    const auto is_word = [&](std::string_view known) {
      return std::ranges::equal(word, known, [](char a, char b) { return (a | 0x20) == b; });
    };
    if (word.size() >= 3 && may_start(word) && std::ranges::any_of(kWords, is_word)) return true;
    text.remove_prefix(std::min(text.size(), word.size() + 1));
  }
  return false;
}

std::string own_words_of(std::string_view label) {
  static const privacy::Terms usual(
      "grand sub sous general overall all of for the net gross netto brutto ttc ht incl excl vat "
      "tva mwst btw tax amount due sales revenue income cost expenses assets liabilities hours "
      "year month q fy ytd eur usd gbp chf");
  const std::string folded = fold(label);
  std::vector<std::string_view> words = split(folded, ' ');
  std::erase_if(words, [](std::string_view word) {
    const bool is_latin = std::ranges::all_of(word, is_ascii);
    return is_total_label(word) || (is_latin && privacy::Words(word).without(usual).empty());
  });
  return join(words, " ");
}

}  // namespace erp_bridge::sheets
