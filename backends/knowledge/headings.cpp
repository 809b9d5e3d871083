#include "backends/knowledge/headings.h"

#include <algorithm>

#include "backends/common/text.h"

namespace erp_bridge::knowledge {
namespace {

constexpr size_t kNone = std::string_view::npos;

std::string_view strip(std::string_view text, std::string_view marks) {
  const size_t first = text.find_first_not_of(marks);
  return first == kNone ? "" : text.substr(first, text.find_last_not_of(marks) - first + 1);
}

// `first` and `last` are views into `text`.
Heading heading_at(std::string_view text, std::string_view first, std::string_view last, int level,
                   std::string_view title) {
  return {.level = level,
          .title = std::string(strip(title, " \t*_")),
          .begin = static_cast<size_t>(first.data() - text.data()),
          .end = static_cast<size_t>(last.data() - text.data()) + last.size()};
}

bool is_rule(std::string_view line, char mark) {
  return trim(line).size() >= 3 && trim(line).find_first_not_of(mark) == kNone;
}

// "##Pay" is a slip that people make, but "#general" is a channel and "#1" a number.
int hash_level(std::string_view line) {
  const size_t level = line.find_first_not_of('#');
  if (level == 0 || level > 6) return 0;
  return level > 1 || line[level] == ' ' || line[level] == '\t' ? static_cast<int>(level) : 0;
}

// How many lines the YAML block at the top takes.
size_t front_matter_lines(const std::vector<std::string_view>& lines) {
  if (lines.size() < 3 || trim(lines[0]) != "---" || lines[1].find(':') == kNone) return 0;
  const auto end = std::find_if(lines.begin() + 1, lines.end(),
                                [](std::string_view line) { return trim(line) == "---"; });
  return end == lines.end() ? 0 : static_cast<size_t>(end - lines.begin()) + 1;
}

bool starts_in_lower_case(std::string_view line) {
  return !line.empty() && line.front() >= 'a' && line.front() <= 'z';
}

bool introduces(std::string_view line, std::string_view next) {
  constexpr size_t kLongestSubheading = 60;
  constexpr size_t kShortestParagraph = 40;
  return line.size() <= kLongestSubheading && is_alphanumeric(line.front()) &&
         !starts_in_lower_case(line) && !starts_in_lower_case(next) &&
         line.find_first_of(":|\t") == kNone && !line.ends_with('.') && !line.ends_with(',') &&
         std::ranges::any_of(line, is_letter) &&
         next.size() >= std::max(kShortestParagraph, line.size() * 3 / 2);
}

// It stays in the text as well.
std::vector<Heading> opening_sentence(std::string_view text) {
  const std::string_view start = trim(text).substr(0, kLongestHeading);
  const size_t end = std::min(start.find(". "), start.find("? "));
  if (end >= start.find('\n')) return {};
  return {{.title = std::string(start.substr(0, end + 1))}};
}

}  // namespace

std::vector<Heading> markdown_headings(std::string_view text) {
  const std::vector<std::string_view> lines = split(text, '\n');
  std::vector<Heading> headings;
  const size_t start = front_matter_lines(lines);
  for (size_t i = 0; i < start && headings.empty(); ++i) {
    constexpr std::string_view kKey = "title:";
    if (!lines[i].starts_with(kKey) || lines[i].size() > kLongestHeading) continue;
    const auto title = strip(lines[i].substr(kKey.size()), " \"'");
    headings.push_back(heading_at(text, lines[0], lines[start - 1], 0, title));
  }
  std::string_view fence;
  for (size_t i = start; i < lines.size(); ++i) {
    const std::string_view line = trim(lines[i]);
    if (!fence.empty()) {
      if (line.starts_with(fence)) fence = {};
    } else if (line.starts_with("~~~") || (line.starts_with("```") && line.find('`', 4) == kNone)) {
      fence = line.substr(0, 3);
    } else if (line.empty() || line.size() > kLongestHeading || lines[i].starts_with("    ")) {
      continue;
    } else if (const int level = hash_level(line)) {
      const auto title = line.substr(static_cast<size_t>(level));
      headings.push_back(heading_at(text, line, line, level, title.substr(0, title.find(" ##"))));
    } else if (i + 1 < lines.size() && (i == start || trim(lines[i - 1]).empty()) &&
               (is_rule(lines[i + 1], '=') || is_rule(lines[i + 1], '-'))) {
      ++i;
      headings.push_back(heading_at(text, line, lines[i], is_rule(lines[i], '=') ? 1 : 2, line));
    }
  }
  return headings;
}

std::vector<Heading> apparent_headings(std::string_view text) {
  std::vector<Heading> headings;
  std::string_view line;
  bool is_first = true;
  bool starts_paragraph = true;
  bool after_gap = false;
  for (const std::string_view each : split(text, '\n')) {
    const std::string_view next = trim(each);
    if (next.empty()) {
      after_gap = true;
      continue;
    }
    if (!line.empty()) {
      const bool is_heading =
          is_first ? line.size() <= kLongestHeading && (after_gap || !starts_in_lower_case(next))
                   : starts_paragraph && introduces(line, next);
      if (is_heading) headings.push_back(heading_at(text, line, line, is_first ? 1 : 2, line));
      starts_paragraph = after_gap || line.ends_with('.') || (is_first && is_heading);
      is_first = false;
    }
    line = next;
    after_gap = false;
  }
  return headings.empty() ? opening_sentence(text) : headings;
}

}  // namespace erp_bridge::knowledge
