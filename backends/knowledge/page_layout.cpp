#include "backends/knowledge/page_layout.h"

#include <algorithm>
#include <span>
#include <vector>

#include "backends/common/text.h"

namespace erp_bridge::knowledge {
namespace {

// Text that wide gaps set apart. `left` and `right` count characters.
struct Piece {
  size_t left = 0;
  size_t right = 0;
  std::string text;

  bool overlaps(const Piece& other) const { return left < other.right && other.left < right; }
};
using Line = std::vector<Piece>;

bool starts_in_lower_case(std::string_view text) {
  return !text.empty() && text[0] >= 'a' && text[0] <= 'z';
}

// "•" or "2.", which belongs to what follows it.
bool is_list_mark(std::string_view text) {
  if (count_characters(text) == 1) return !is_alphanumeric(text[0]);
  return text.size() <= 3 && (text.ends_with('.') || text.ends_with(')'));
}

Line pieces_of(std::string_view text) {
  constexpr size_t kMostPieces = 64;
  Line line;
  size_t left = 0;
  for (size_t start = 0; (start = text.find_first_not_of(' ')) != std::string_view::npos;) {
    const size_t end = line.size() < kMostPieces ? text.find("  ", start) : text.size();
    const std::string_view words = text.substr(start, end - start);
    left += start;
    const size_t right = left + count_characters(words);
    if (line.size() == 1 && is_list_mark(line[0].text)) {
      line[0].right = right;
      line[0].text.append(" ").append(words);
    } else {
      line.push_back({left, right, std::string(words)});
    }
    left = right;
    text.remove_prefix(start + words.size());
  }
  return line;
}

// The columns, widened to take the line in.
Line with_line(const Line& columns, const Line& line) {
  Line all = columns;
  for (const Piece& piece : line) all.push_back({piece.left, piece.right});
  std::ranges::sort(all, {}, &Piece::left);
  Line merged;
  for (const Piece& each : all) {
    if (merged.empty() || !merged.back().overlaps(each)) merged.push_back(each);
    merged.back().right = std::max(merged.back().right, each.right);
  }
  return merged;
}

std::string text_in(const Line& line, const Piece& column) {
  std::vector<std::string_view> texts;
  for (const Piece& piece : line) {
    if (piece.overlaps(column)) texts.push_back(piece.text);
  }
  return join(texts, " | ");
}

// Prose has long lines, and sentences that run on from one to the next.
bool is_prose(std::span<const Line> lines, const Piece& column) {
  ptrdiff_t filled = 0;
  ptrdiff_t spaces = 0;
  ptrdiff_t run_on = 0;
  for (const Line& line : lines) {
    const std::string text = text_in(line, column);
    filled += text.empty() ? 0 : 1;
    spaces += std::ranges::count(text, ' ');
    run_on += starts_in_lower_case(text) ? 1 : 0;
  }
  return spaces >= 3 * filled && run_on * 5 >= filled;
}

// Joins a word that was broken at the end of the line before.
void add_line(std::string& text, std::string_view line) {
  if (text.size() > 2 && text.ends_with("-\n") && is_letter(text[text.size() - 3]) &&
      starts_in_lower_case(line)) {
    text.resize(text.size() - 2);
  }
  if (!line.empty() || !text.ends_with("\n\n")) text.append(line).append("\n");
}

// Adds the lines at the start that share their columns, and gives how many those are.
size_t add_block(std::string& text, std::span<const Line> lines) {
  Line columns = with_line({}, lines[0]);
  size_t count = 1;
  for (; columns.size() > 1 && count < lines.size(); ++count) {
    Line wider = with_line(columns, lines[count]);
    if (wider.size() < 2 || (lines[count].size() == 1 && wider.size() != columns.size())) break;
    columns = std::move(wider);
  }
  lines = lines.first(count);
  if (columns.size() > 1 &&
      std::ranges::all_of(columns, [&](const Piece& column) { return is_prose(lines, column); })) {
    for (const Piece& column : columns) {
      for (const Line& line : lines) add_line(text, text_in(line, column));
    }
    return count;
  }
  const bool is_table =
      std::ranges::count_if(lines, [](const Line& line) { return line.size() > 1; }) > 1;
  for (const Line& line : lines) {
    std::vector<std::string> cells;
    const bool is_row =
        is_table && !line.empty() && (line.size() > 1 || !line[0].overlaps(columns[0]));
    for (const Piece& each : is_row ? columns : line)
      cells.push_back(is_row ? text_in(line, each) : each.text);
    add_line(text,
             is_row ? replace_all("| " + join(cells, " | ") + " |", "  ", " ") : join(cells, " "));
  }
  return count;
}

}  // namespace

std::string in_reading_order(std::string_view pages) {
  std::string text;
  for (const std::string_view page : split(pages, '\f')) {
    std::vector<Line> lines;
    for (const std::string_view line : split(page, '\n')) lines.push_back(pieces_of(line));
    for (std::span<const Line> rest = lines; !rest.empty();)
      rest = rest.subspan(add_block(text, rest));
  }
  return text;
}

}  // namespace erp_bridge::knowledge
