#include "backends/sql/sqlite/functions.h"

#include <sqlite3.h>

#include <algorithm>
#include <charconv>
#include <cstring>

#include "backends/common/text.h"
#include "backends/privacy/mask.h"
#include "backends/sql/sqlite/supervision.h"

namespace erp_bridge::sql::lite {
namespace {

using Arguments = std::span<sqlite3_value*>;

// A few hundredths of a second.
constexpr size_t kMostComparisons = 20'000'000;

struct TooLarge : std::exception {};

std::string_view text_of(sqlite3_value* value) {
  const auto* bytes = reinterpret_cast<const char*>(sqlite3_value_text(value));
  return {bytes ? bytes : "", static_cast<size_t>(sqlite3_value_bytes(value))};
}

bool has_type(Arguments arguments, int type) {
  return std::ranges::any_of(
      arguments, [&](sqlite3_value* value) { return sqlite3_value_type(value) == type; });
}

void require_cheap(Arguments arguments) {
  const auto size = [&](size_t i) {
    return static_cast<size_t>(sqlite3_value_bytes(arguments[i]));
  };
  if (size(0) * size(1) > kMostComparisons) throw TooLarge();
}

void give(sqlite3_context* context, std::string_view text) {
  sqlite3_result_text64(context, text.data(), text.size(), SQLITE_TRANSIENT, SQLITE_UTF8);
}

void built_in(std::string_view name, sqlite3_context* context, Arguments arguments) {
  static_cast<Functions*>(sqlite3_user_data(context))->call_built_in(name, context, arguments);
}

// Unlike std::string_view::find, it takes linear time.
size_t search(std::string_view text, std::string_view part) {
  const void* found = memmem(text.data(), text.size(), part.data(), part.size());
  return found ? static_cast<size_t>(static_cast<const char*>(found) - text.data()) : text.size();
}

void mask(sqlite3_context* context, Arguments arguments) {
  if (has_type(arguments, SQLITE_NULL)) return;
  const auto data_class = static_cast<privacy::DataClass>(sqlite3_value_int(arguments[0]));
  const std::string masked =
      privacy::mask(data_class, has_type(arguments, SQLITE_BLOB) ? "" : text_of(arguments[1]));
  // Given a length, SQLite would copy it once more to end it with NUL.
  sqlite3_result_text(context, masked.c_str(), -1, SQLITE_TRANSIENT);
}

void like(sqlite3_context* context, Arguments arguments) {
  const bool is_plain = arguments.size() == 2 && !has_type(arguments, SQLITE_BLOB);
  require_cheap(arguments);
  if (!is_plain) return built_in("like", context, arguments);
  if (has_type(arguments, SQLITE_NULL)) return;
  const char* pattern = text_of(arguments[0]).data();  // SQLite ends its texts with NUL
  const char* text = text_of(arguments[1]).data();
  const int differs = sqlite3_strlike(pattern, text, 0);
  sqlite3_result_int(context, differs == 0 ? 1 : 0);
}

void instr(sqlite3_context* context, Arguments arguments) {
  if (has_type(arguments, SQLITE_NULL)) return;
  if (has_type(arguments, SQLITE_BLOB)) {
    require_cheap(arguments);
    return built_in("instr", context, arguments);
  }
  const std::string_view text = text_of(arguments[0]);
  const std::string_view part = text_of(arguments[1]);
  const size_t found = search(text, part);
  const bool is_absent = found == text.size() && !part.empty();
  sqlite3_result_int64(
      context, is_absent ? 0 : static_cast<int64_t>(count_characters(text.substr(0, found))) + 1);
}

void replace(sqlite3_context* context, Arguments arguments) {
  if (has_type(arguments, SQLITE_NULL) || sqlite3_value_bytes(arguments[1]) == 0) {
    return built_in("replace", context, arguments);
  }
  const auto longest = static_cast<size_t>(
      sqlite3_limit(sqlite3_context_db_handle(context), SQLITE_LIMIT_LENGTH, -1));
  std::string_view text = text_of(arguments[0]);
  const std::string_view from = text_of(arguments[1]);
  const std::string_view to = text_of(arguments[2]);
  std::string replaced;
  for (size_t found = search(text, from); found < text.size(); found = search(text, from)) {
    replaced.append(text.substr(0, found)).append(to);
    if (replaced.size() > longest || Supervision::is_stopped()) throw TooLarge();
    text.remove_prefix(found + from.size());
  }
  give(context, replaced.append(text));
}

void format(sqlite3_context* context, Arguments arguments) {
  constexpr double kMostPadding = 1'000'000;
  const std::string_view pattern = arguments.empty() ? "" : text_of(arguments[0]);
  double padding = 0;
  size_t next = 1;  // the argument that the pattern takes next
  for (size_t i = pattern.find('%'); i < pattern.size(); i = pattern.find('%', i + 1)) {
    double number = 0;
    for (++i;
         i < pattern.size() && (!is_letter(pattern[i]) || pattern[i] == 'l') && pattern[i] != '%';
         ++i) {
      number = is_digit(pattern[i]) ? number * 10 + (pattern[i] - '0') : 0;
      padding += number;
      if (pattern[i] == '*' && next < arguments.size()) {
        padding += std::abs(sqlite3_value_double(arguments[next++]));
      }
    }
    if (i >= pattern.size()) break;
    if (pattern[i] != '%' && pattern[i] != 'n') ++next;
  }
  if (padding > kMostPadding) throw TooLarge();
  built_in("printf", context, arguments);
}

template <const std::string_view& Name>
void if_cheap(sqlite3_context* context, Arguments arguments) {
  require_cheap(arguments);
  built_in(Name, context, arguments);
}

constexpr std::string_view kGlob = "glob";
constexpr std::string_view kTrim = "trim";
constexpr std::string_view kLeftTrim = "ltrim";
constexpr std::string_view kRightTrim = "rtrim";

// No exception may pass through SQLite.
template <void (*Function)(sqlite3_context*, Arguments)>
void entry(sqlite3_context* context, int count, sqlite3_value** values) {
  if (Supervision::is_stopped()) return sqlite3_result_error_code(context, SQLITE_INTERRUPT);
  try {
    Function(context, {values, static_cast<size_t>(count)});
  } catch (const sqlite::Failure& failure) {
    sqlite3_result_error(context, failure.what(), -1);
    sqlite3_result_error_code(context, failure.code);
  } catch (const std::exception&) {
    sqlite3_result_error_toobig(context);
  }
}

}  // namespace

const std::vector<std::string_view>& allowed_functions() {
  static const std::vector<std::string_view> sorted = [] {
    std::vector<std::string_view> all = split(
        "avg count group_concat string_agg max min sum total "
        "cume_dist dense_rank first_value lag last_value lead nth_value ntile percent_rank rank "
        "row_number "
        "coalesce ifnull iif nullif typeof likely unlikely likelihood "
        "char concat concat_ws format glob hex instr length like lower ltrim octet_length printf "
        "quote replace rtrim soundex substr substring trim unicode upper "
        "abs acos acosh asin asinh atan atan2 atanh ceil ceiling cos cosh degrees exp floor ln log "
        "log10 log2 mod pi pow power radians random round sign sin sinh sqrt tan tanh trunc "
        "current_date current_time current_timestamp date datetime julianday strftime time "
        "timediff unixepoch "
        "-> ->> json json_array json_array_length json_extract json_group_array json_group_object "
        "json_insert json_object json_quote json_remove json_replace json_set json_type json_valid",
        ' ');
    std::ranges::sort(all);
    return all;
  }();
  return sorted;
}

Functions::Functions(sqlite::Database& database) {
  const auto define = [&](std::string_view name, int arguments, auto* function) {
    const int code = sqlite3_create_function(
        database.handle(), std::string(name).c_str(), arguments,
        SQLITE_UTF8 | SQLITE_DETERMINISTIC | SQLITE_INNOCUOUS, this, function, nullptr, nullptr);
    if (code != SQLITE_OK) throw sqlite::Failure(code, sqlite3_errstr(code));
  };
  define(kMaskFunction, 2, entry<mask>);
  define("like", 2, entry<like>);
  define("like", 3, entry<like>);
  define("instr", 2, entry<instr>);
  define("replace", 3, entry<replace>);
  define("printf", -1, entry<format>);
  define("format", -1, entry<format>);
  define(kGlob, 2, entry<if_cheap<kGlob>>);
  define(kTrim, 2, entry<if_cheap<kTrim>>);
  define(kLeftTrim, 2, entry<if_cheap<kLeftTrim>>);
  define(kRightTrim, 2, entry<if_cheap<kRightTrim>>);
}

void Functions::call_built_in(std::string_view name, sqlite3_context* context,
                              Arguments arguments) {
  if (!plain_) plain_.emplace(":memory:", SQLITE_OPEN_READWRITE);
  auto call = calls_.find({name, arguments.size()});
  if (call == calls_.end()) {
    const std::string sql = fmt::format("SELECT {}({})", name,
                                        join(std::vector<std::string_view>(arguments.size(), "?")));
    call = calls_.emplace(std::pair(name, arguments.size()), plain_->prepare(sql)).first;
  }
  sqlite3_limit(plain_->handle(), SQLITE_LIMIT_LENGTH,
                sqlite3_limit(sqlite3_context_db_handle(context), SQLITE_LIMIT_LENGTH, -1));
  sqlite3_stmt* statement = call->second.handle();
  for (int index = 0; sqlite3_value* value : arguments) {
    if (sqlite3_bind_value(statement, ++index, value) != SQLITE_OK) throw TooLarge();
  }
  call->second.step();
  sqlite3_result_value(context, sqlite3_column_value(statement, 0));
  call->second.reset();
  sqlite3_clear_bindings(statement);
}

}  // namespace erp_bridge::sql::lite
