#include "backends/sheets/csv.h"

#include <csv.h>

#include <algorithm>
#include <exception>
#include <map>

#include "backends/common/error.h"
#include "backends/common/text.h"
#include "backends/sheets/written_number.h"

namespace erp_bridge::sheets {
namespace {

// Exports write ="00123" so that Excel keeps the zeros.
std::string_view without_text_formula(std::string_view field) {
  const bool is_formula = field.starts_with("=\"") && field.find('"', 2) == field.size() - 1;
  return is_formula ? field.substr(2, field.size() - 3) : field;
}

class Reader {
 public:
  explicit Reader(char separator) {
    csv_init(&parser_, kOptions);
    csv_set_delim(&parser_, static_cast<unsigned char>(separator));
    csv_set_blk_size(&parser_, 1 << 20);
    grid.separator = separator;
  }
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  ~Reader() { csv_free(&parser_); }

  // False at a quoted field that does not end as it should.
  bool read(std::string_view text) {
    for (feed(text); !text.empty(); feed(text)) {
      if (parser_.quoted != 0) return false;
      // A quote inside a bare field, as in 12" pizza, has only one meaning.
      std::string_view quote = text.substr(0, 1);
      text.remove_prefix(1);
      csv_set_opts(&parser_, CSV_REPALL_NL);
      feed(quote);
      csv_set_opts(&parser_, kOptions);
    }
    const bool complete = csv_fini(&parser_, on_field, on_row_end, this) == 0;
    if (failure_) std::rethrow_exception(failure_);
    return complete;
  }

  Grid grid;
  Address at{0, 1};

 private:
  static constexpr unsigned char kOptions = CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL;

  void feed(std::string_view& text) {
    text.remove_prefix(csv_parse(&parser_, text.data(), text.size(), on_field, on_row_end, this));
  }

  // Nothing may be thrown through the library.
  static void on_field(void* field, size_t length, void* self) {
    Reader& reader = *static_cast<Reader*>(self);
    ++reader.at.column;
    if (reader.failure_) return;
    try {
      reader.grid.add(reader.at, Kind::kText,
                      without_text_formula({static_cast<const char*>(field), length}));
      reader.grid.fields.resize(reader.grid.lines());
    } catch (...) {
      reader.failure_ = std::current_exception();
    }
  }

  static void on_row_end(int terminator, void* self) {
    Reader& reader = *static_cast<Reader*>(self);
    std::vector<uint32_t>& fields = reader.grid.fields;
    if (!fields.empty() && fields.back() == 0) fields.back() = reader.at.column;
    const bool ends_crlf = reader.after_cr_ && terminator == '\n' && reader.at.column == 0;
    reader.after_cr_ = terminator == '\r';
    reader.at = {0, reader.at.row + (ends_crlf ? 0 : 1)};
  }

  csv_parser parser_{};
  bool after_cr_ = false;
  std::exception_ptr failure_;
};

void require_utf8(std::string_view text) {
  if (const auto at = find_invalid_utf8(text)) {
    throw Error("line {} is not UTF-8 text. Save it as \"CSV UTF-8\" or as .xlsx.",
                std::ranges::count(text.substr(0, *at), '\n') + 1);
  }
}

// A single column of numbers such as 12,5 under a header: its commas separate nothing.
bool is_one_column_of_numbers(std::string_view sample) {
  const std::vector<std::string_view> lines = split(sample, '\n');
  return lines.size() > 1 && lines.front().find(',') == std::string_view::npos &&
         std::all_of(lines.begin() + 1, lines.end(), [](std::string_view line) {
           return trim(line).empty() || WrittenNumber::parse(trim(line));
         });
}

// How much lines with these numbers of fields look like a table. The last unbroken run counts most:
// decimal commas split every row but the header, and commas in a title must not make up for that.
size_t evenness(const std::vector<uint32_t>& fields) {
  constexpr size_t kWeightOfRun = 4;
  std::map<uint32_t, size_t> lines_with;
  size_t most_alike = 0;
  size_t run = 0;
  size_t last_run = 0;
  for (const uint32_t count : fields) {
    run = count > 1 ? run + 1 : 0;
    if (run > 1) last_run = run;
    if (count > 1) most_alike = std::max(most_alike, ++lines_with[count]);
  }
  return kWeightOfRun * last_run + most_alike;
}

// The comma has other uses, so it comes last and must do better.
char separator_of(std::string_view text) {
  constexpr size_t kSampleBytes = 16 << 10;
  const std::string_view sample =
      text.size() > kSampleBytes ? text.substr(0, text.find('\n', kSampleBytes)) : text;
  if (is_one_column_of_numbers(sample)) return ';';
  char best = ',';
  size_t best_score = 0;
  for (const char separator : {'\t', ';', '|', ','}) {
    if (sample.find(separator) == std::string_view::npos) continue;
    Reader reader(separator);
    reader.read(sample);
    const std::vector<uint32_t>& fields = reader.grid.fields;
    // One stray bar or semicolon in a list of one column is no separator.
    const auto split_lines = std::ranges::count_if(fields, [](uint32_t n) { return n > 1; });
    if (separator != ',' && split_lines < 2 && fields.size() > 1 && fields.front() < 2) continue;
    if (const size_t score = evenness(fields); score > best_score) {
      best_score = score;
      best = separator;
    }
  }
  return best;
}

// Excel's way to name the separator: a first line such as sep=;
char take_named_separator(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
  constexpr size_t kLength = 5;
  if (line.size() != kLength || ascii_lower(line.substr(0, 4)) != "sep=") return 0;
  text.remove_prefix(kLength);
  if (text.starts_with('\r')) text.remove_prefix(1);
  if (text.starts_with('\n')) text.remove_prefix(1);
  return line.back();
}

}  // namespace

Grid read_csv(std::string_view text) {
  require_utf8(text);
  const char named = take_named_separator(text);
  Reader reader(named != 0 ? named : separator_of(text));
  const auto ends =
      std::ranges::count_if(text, [&](char c) { return c == reader.grid.separator || c == '\n'; });
  reader.grid.reserve(static_cast<size_t>(ends) + 1, text.size());
  if (!reader.read(text)) {
    throw Error(
        "a quoted field in row {} is never closed, or has text after its closing quote. Write a "
        "quote inside a quoted field twice.",
        reader.at.row);
  }
  return std::move(reader.grid);
}

}  // namespace erp_bridge::sheets
