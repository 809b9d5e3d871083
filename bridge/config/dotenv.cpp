#include "bridge/config/dotenv.h"

#include "backends/common/error.h"
#include "backends/common/text.h"

namespace erp_bridge {
namespace {

bool is_blank(char c) { return c == ' ' || c == '\t'; }

class DotenvParser {
 public:
  DotenvParser(std::string_view text, std::string_view file) : rest_(text), file_(file) {}

  std::vector<FileEntry> parse() {
    if (rest_.find('\0') != std::string_view::npos) fail("is not UTF-8 text; save it as UTF-8");
    std::vector<FileEntry> entries;
    for (; !rest_.empty(); next_line()) {
      skip("\xEF\xBB\xBF");
      skip_blanks();
      entry_line_ = line_;
      if (!at_comment_or_line_end()) entries.push_back(entry());
    }
    return entries;
  }

 private:
  FileEntry entry() {
    if (skip("export ") || skip("export\t")) skip_blanks();
    const std::string_view name =
        take_while([](char c) { return is_alphanumeric(c) || c == '_' || c == '.' || c == '-'; });
    skip_blanks();
    if (name.empty() || !skip("=")) fail("is not NAME=value, nor a # comment");
    const bool after_blank = !skip_blanks().empty();
    if (rest_.starts_with("“") || rest_.starts_with("‘") || rest_.starts_with("„")) {
      fail("has a typographic quote; use straight quotes around the value");
    }
    std::string value = rest_.starts_with('"') || rest_.starts_with('\'') ? quoted_value()
                                                                          : bare_value(after_blank);
    if (find_invalid_utf8(value)) fail("is not UTF-8 text; save the file as UTF-8");
    return {std::string(name), std::move(value), entry_line_};
  }

  // A # starts a comment only after a blank, so that pass#word stays whole.
  std::string bare_value(bool after_blank) {
    return std::string(trim(take_while([&](char c) {
      const bool comment = c == '#' && after_blank;
      after_blank = is_blank(c);
      return c != '\n' && !comment;
    })));
  }

  std::string quoted_value() {
    const char quote = take();
    std::string value;
    for (char c = take(); c != quote; c = take()) {
      const bool escapes = quote == '"' && (rest_.starts_with('"') || rest_.starts_with('\\'));
      value += c == '\\' && escapes ? take() : c;
    }
    skip_blanks();
    if (!at_comment_or_line_end()) {
      fail(
          "has text after its closing quote; put a value that holds one kind of quote inside the "
          "other kind");
    }
    return value;
  }

  char take() {
    if (rest_.empty()) fail("opens a quote that is never closed");
    const char c = rest_.front();
    rest_.remove_prefix(1);
    if (c == '\n') ++line_;
    return c;
  }

  std::string_view take_while(auto&& wanted) {
    size_t length = 0;
    while (length < rest_.size() && wanted(rest_[length])) ++length;
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(length);
    return taken;
  }

  bool skip(std::string_view prefix) {
    const bool found = rest_.starts_with(prefix);
    if (found) rest_.remove_prefix(prefix.size());
    return found;
  }

  std::string_view skip_blanks() { return take_while(is_blank); }

  bool at_comment_or_line_end() const {
    return rest_.empty() || rest_.front() == '\n' || rest_.front() == '#';
  }

  void next_line() {
    take_while([](char c) { return c != '\n'; });
    if (!rest_.empty()) take();
  }

  [[noreturn]] void fail(std::string_view fault) const {
    throw Error("{}:{}: this line {}.", file_, entry_line_, fault);
  }

  std::string_view rest_;
  std::string_view file_;
  int line_ = 1;
  int entry_line_ = 1;
};

}  // namespace

std::vector<FileEntry> parse_dotenv(std::string_view text, std::string_view file) {
  return DotenvParser(unix_line_ends(text), file).parse();
}

}  // namespace erp_bridge
