#include "backends/erp/mirror/exact_sum.h"

#include <sqlite3.h>

#include <cmath>
#include <cstring>

namespace erp_bridge::erp {
namespace {

constexpr int64_t kScale = 10'000;
constexpr double kLargest = 9e14;  // times kScale, it still fits 64 bits

// Starts as zeroed memory.
struct Sum {
  __int128_t scaled;  // of the values that are whole ten-thousandths
  double rest;
  int64_t values;
  int64_t reals;
};

// SQLite's memory is not aligned for 128 bits, so the sum is copied in and out.
template <int Sign>
void add(sqlite3_context* context, int /*count*/, sqlite3_value** arguments) {
  const int type = sqlite3_value_numeric_type(arguments[0]);
  void* memory = sqlite3_aggregate_context(context, sizeof(Sum));
  if (memory == nullptr || type == SQLITE_NULL) return;
  Sum sum;
  std::memcpy(&sum, memory, sizeof sum);
  sum.values += Sign;
  if (type == SQLITE_INTEGER) {
    sum.scaled += static_cast<__int128_t>(sqlite3_value_int64(arguments[0])) * kScale * Sign;
  } else {
    const double value = sqlite3_value_double(arguments[0]) * Sign;
    const int64_t scaled = std::abs(value) < kLargest ? std::llrint(value * kScale) : 0;
    sum.reals += Sign;
    if (static_cast<double>(scaled) / kScale == value) {
      sum.scaled += scaled;
    } else {
      sum.rest += value;
    }
  }
  std::memcpy(memory, &sum, sizeof sum);
}

void give(sqlite3_context* context) {
  Sum sum{};
  if (const void* memory = sqlite3_aggregate_context(context, 0)) {
    std::memcpy(&sum, memory, sizeof sum);
  }
  const __int128_t whole = sum.scaled / kScale;
  if (sum.values == 0) {
    sqlite3_result_null(context);
  } else if (sum.reals > 0) {
    sqlite3_result_double(context, static_cast<double>(sum.scaled) / kScale + sum.rest);
  } else if (whole > INT64_MAX || whole < INT64_MIN) {
    sqlite3_result_error(context, "integer overflow", -1);
  } else {
    sqlite3_result_int64(context, static_cast<int64_t>(whole));
  }
}

}  // namespace

void install_exact_sum(sqlite::Database& database) {
  const int code = sqlite3_create_window_function(
      database.handle(), "sum", 1, SQLITE_UTF8 | SQLITE_DETERMINISTIC | SQLITE_INNOCUOUS, nullptr,
      add<1>, give, give, add<-1>, nullptr);
  if (code != SQLITE_OK) throw sqlite::Failure(code, sqlite3_errstr(code));
}

}  // namespace erp_bridge::erp
