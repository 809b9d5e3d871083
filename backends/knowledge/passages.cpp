#include "backends/knowledge/passages.h"

#include "backends/common/text.h"

namespace erp_bridge::knowledge {
namespace {

bool is_inside_number(std::string_view text, size_t at) {
  return is_digit(text[at - 1]) || (at + 1 < text.size() && is_digit(text[at + 1]));
}

// Where to end the first of the near-equal parts of a long text. Never between groups of digits,
// since half of a phone or card number would not be recognised and masked.
size_t cut_of(std::string_view text) {
  if (text.size() <= kLongestPassage) return text.size();
  const size_t even = text.size() / (text.size() / kLongestPassage + 1);
  const std::string_view allowed = text.substr(0, std::min(kLongestPassage, even * 5 / 4));
  for (const std::string_view gap : {"\n\n", ".\n", ". ", "\n", " "}) {
    for (size_t at = allowed.rfind(gap); at != std::string_view::npos && at > even / 2;
         at = allowed.rfind(gap, at - 1)) {
      if (gap.ends_with('\n') || !is_inside_number(text, at)) return at + gap.size();
    }
  }
  size_t at = even;
  while (utf8_length(text.substr(at)) == 0) --at;
  return at;
}

void add_section(std::vector<Passage>& passages, const std::vector<const Heading*>& path,
                 std::string_view text) {
  std::vector<std::string_view> titles;
  for (const Heading* heading : path) {
    if (titles.empty() || titles.back() != heading->title) titles.push_back(heading->title);
  }
  const std::string heading = join(titles, " > ");
  while (!text.empty()) {
    const size_t cut = cut_of(text);
    const std::string_view part = trim(text.substr(0, cut));
    if (!part.empty()) passages.push_back({heading, std::string(part)});
    text.remove_prefix(cut);
  }
}

}  // namespace

std::vector<Passage> passages_of(const Document& document) {
  std::vector<Passage> passages;
  std::vector<const Heading*> path;
  const auto close_section = [&](size_t end, int next_level) {
    const size_t begin = path.empty() ? 0 : path.back()->end;
    const std::string_view text = trim(std::string_view(document.text).substr(begin, end - begin));
    // A heading with nothing under it would otherwise be in no passage.
    const bool is_bare = text.empty() && !path.empty() && path.back()->level >= next_level;
    add_section(passages, path, is_bare ? std::string_view(path.back()->title) : text);
  };
  for (const Heading& heading : document.headings) {
    close_section(heading.begin, heading.level);
    while (!path.empty() && path.back()->level >= heading.level) path.pop_back();
    path.push_back(&heading);
  }
  close_section(document.text.size(), 0);
  return passages;
}

}  // namespace erp_bridge::knowledge
