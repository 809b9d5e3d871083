#include "backends/privacy/written_names.h"

#include <algorithm>
#include <set>
#include <string>
#include <unordered_set>

#include "backends/common/fields.h"
#include "backends/common/text.h"
#include "backends/privacy/classifier_words.h"

namespace erp_bridge::privacy {
namespace {

constexpr size_t kLongestName = 120;

constexpr std::string_view kGivenNames =
    "aaron abdul adam adrian adriana agnes ahmed aisha alain alan alba albert alberto alejandro "
    "alex alexander alexandra alexandre alexis alfonso ali alice alicia alison alvaro amanda "
    "amelia amelie amir amit amy ana andre andrea andreas andres andrew andy angel angela angelika "
    "anita anja anke ann anna anne annie anthony antoine anton antonio arnaud arthur audrey "
    "aurelie axel barbara beatrice beatriz ben benjamin benoit bernard bernd bernhard bettina "
    "betty birgit birgitte bob brenda brian brigitte bruno bryan camille carl carla carlos carmen "
    "carol caroline carsten catalina catherine cecile cedric celine chantal charles charlotte "
    "chloe chris christian christina christine christoph christophe christopher cindy claire clara "
    "claudia colin craig cristina cynthia damien dan daniel daniela danielle dave david deborah "
    "denise dennis diana didier diego dieter dirk dolores dominique donald donna doris douglas "
    "dylan eduardo edward eleanor elena elisabeth elise elizabeth ellen elodie emilie emilio emily "
    "emma emmanuel enrique eric erik erika erin esther ethan eva eve fabian fabien fabrice fatima "
    "felix fernando fiona florian francesca francisco francois francoise frank franz frederic "
    "gabriel gabriela gabriele gareth gary george gerard gerhard gilles gonzalo grace graham "
    "gregory guillaume guillermo gunter hanna hannah hans harry hassan heather heike heinz helen "
    "helena helene helga helmut henri henry holger hugo ian ibrahim ignacio ines ingrid irene "
    "isabel isabella isabelle ivan jack jacob jacqueline jacques jaime james jamie jan jana jane "
    "janet janine jason javier jean jeanne jeff jeffrey jennifer jenny jens jeremy jerome jessica "
    "jesus jim joachim joan joanna joanne joao joaquin jochen joe joel johann johannes john jonas "
    "jonathan jorg jorge jose josef joseph josh joshua joyce juan judith julia julian julie julien "
    "juliette jurgen justin kai karen karin karl kate katharina katherine kathleen kathrin katie "
    "katja katrin keith kelly kenneth kerstin kevin kim klaus kristin kyle larry lars laura lauren "
    "laurent lea lena leo leon leonie liam linda lisa lorenzo louis louise luc luca lucas lucia "
    "lucie lucy luis lukas lukasz manfred manon manuel manuela marc marcel marco marcos marcus "
    "margaret margot maria marianne marie marina mario marion mark markus marta martin martina "
    "martine mary mathieu mathilde matt matthew matthias max maxime megan melanie melissa mia "
    "michael michaela michel michelle miguel mike mohamed mohammed monica monika monique muhammad "
    "nadia nadine nancy natalia natalie nathalie nathan neil nick nicola nicolas nicole nils nina "
    "noah norbert nuria oliver olivia olivier omar oscar pablo pamela pascal patricia patrick paul "
    "paula pauline pedro peter petra phil philip philipp philippe pierre pieter pilar priya rachel "
    "rafael rahul rainer raj ralf ramon raquel raul raymond rebecca regina renate rene ricardo "
    "richard rita rob robert roberto robin rocio rodrigo roger roland rolf romain ronald rosa "
    "ruben ruth ryan sabine sally sam samantha samuel sandra sandrine sara sarah scott sean "
    "sebastian sebastien sergio sharon silke silvia simon simone sofia sonia sonja sophia sophie "
    "stefan stefanie stephane stephanie stephen steve steven stuart susan susanne sven sylvie "
    "tanja teresa theo thierry thomas thorsten tim timothy tina tobias tom tony torsten tracy "
    "ulrich ulrike ursula uwe valerie vanessa vera veronica veronique vicente victor vincent "
    "virginie volker walter wei wendy werner william wolfgang xavier yann yolanda yusuf yves "
    "yvonne zoe";

bool has_two_to_four_words(std::string_view value) {
  const auto spaces = std::ranges::count(value, ' ');
  return spaces >= 1 && spaces <= 3;
}

bool starts_with_capital(std::string_view word) {
  return !word.empty() && (!is_ascii(word[0]) || (word[0] >= 'A' && word[0] <= 'Z'));
}

bool is_given_name(std::string_view word) {
  static const std::vector<std::string_view> list = split(kGivenNames, ' ');
  static const std::unordered_set<std::string_view> given_names(list.begin(), list.end());
  return given_names.contains(fold(word.substr(0, word.find('-'))));
}

bool is_title(std::string_view word) {
  constexpr auto kTitles = names("Mr", "Mrs", "Ms", "Miss", "Dr", "Prof", "Herr", "Herrn", "Frau",
                                 "Mme", "Mlle", "Monsieur", "Madame", "Sr", "Sra", "Srta", "Doña");
  if (word.ends_with('.')) word.remove_suffix(1);
  return std::ranges::count(kTitles, word) > 0;
}

// Not those that number the parts of a list: "A. Assets", "I. Income".
bool is_initial(std::string_view word) {
  return word.size() == 2 && word[1] == '.' && word[0] > 'F' && word[0] <= 'Z' && word[0] != 'I';
}

// The part that shows a name: of "Maria Anders", "ANDERS, MARIA", "Dear Mrs Anders", "M. Anders"
// or "Maria". Empty if there is none.
std::string_view sign_of_name(std::string_view value) {
  constexpr size_t kMostWords = 5;
  if (value.size() > kLongestName || value.find_first_of("0123456789&/(") != std::string_view::npos)
    return "";
  const std::vector<std::string_view> words = split(value, ' ');
  // "Max weight", "Mark as paid".
  if (words.size() > kMostWords || starts_with_capital(value) != starts_with_capital(words.back()))
    return "";
  if (std::any_of(words.begin(), words.end() - 1, is_title)) return value;
  if (words.size() > 1 && is_initial(words.front())) return value;
  const size_t comma = value.find(',');
  const std::string_view rest =
      comma == std::string_view::npos ? value : trim(value.substr(comma + 1));
  const std::string_view given = rest.substr(0, rest.find(' '));
  return is_given_name(given) ? given : "";
}

}  // namespace

bool may_be_name(std::string_view value) {
  static const Terms legal_forms(
      "ltd limited llc llp inc corp plc gmbh ag kg ohg ug bv bvba nv sa sas sarl sl srl spa");
  // A login may end in a number. A key or a code has more digits than that.
  constexpr ptrdiff_t kMostDigits = 2;
  if (value.size() > kLongestName || value.find('@') != std::string_view::npos) return false;
  const auto digits = std::ranges::count_if(value, is_digit);
  const auto letters =
      std::ranges::count_if(value, [](char c) { return is_letter(c) || !is_ascii(c); });
  return digits <= kMostDigits && letters > digits && !Words(value).ends_with(legal_forms);
}

bool is_written_as_full_name(std::string_view value) {
  return has_two_to_four_words(value) && starts_with_capital(value) &&
         starts_with_capital(value.substr(value.rfind(' ') + 1)) && may_be_name(value);
}

bool are_names(std::span<const std::string_view> values) {
  // No list has every name, so a fifth will do if they are not all the same one, as "Jan" is.
  constexpr size_t kShare = 5;
  std::set<std::string_view> signs;
  size_t known = 0;
  size_t in_full = 0;
  for (const std::string_view value : values) {
    const std::string_view sign = sign_of_name(value);
    if (sign.empty()) continue;
    signs.insert(sign);
    ++known;
    if (value.find(' ') != std::string_view::npos) ++in_full;
  }
  return in_full * 2 >= values.size() || (signs.size() > 1 && known * kShare >= values.size());
}

}  // namespace erp_bridge::privacy
