#include "backends/erp/dialects/stamps.h"

#include <algorithm>

#include "backends/common/text.h"

namespace erp_bridge::erp {
namespace {

using namespace std::chrono_literals;

constexpr std::chrono::seconds kLongestTransaction = 1h;
// Past this, the collection is read whole, which can be resumed.
constexpr int64_t kMostChanges = 20'000;

struct Cursor {
  Moment since;   // where the next survey starts, on the ERP's clock
  Moment newest;  // of the stamps seen so far
  Moment made;    // on our clock

  static std::optional<Cursor> parse(std::string_view text) {
    std::vector<Moment> moments;
    for (const std::string_view part : split(text, '/')) {
      if (const auto moment = parse_moment(part)) moments.push_back(*moment);
    }
    if (moments.size() != 3) return std::nullopt;
    return Cursor{moments[0], moments[1], moments[2]};
  }
};

}  // namespace

std::optional<Moment> survey_stamps(const StampedBooks& books, const Text& cursor, Survey& survey,
                                    Moment local_time) {
  const auto last = Cursor::parse(cursor.value_or(""));
  const auto since = last ? std::optional(last->since) : std::nullopt;
  Moment newest = last ? last->newest : Moment();
  for (const Collection each : kCollections) {
    CollectionSurvey& found = survey.of(each);
    // Receivables are read whole after any change, so one is enough to know.
    const int64_t limit = since && each != Collection::kReceivables ? kMostChanges : 1;
    try {
      found.count = books.count(each);
      const std::vector<Stamp> stamps = books.written(each, since, limit);
      if (since && std::ssize(stamps) < limit) found.changed.emplace();
      for (const Stamp& stamp : stamps) {
        newest = std::max(newest, stamp.written);
        if (found.changed) found.changed->push_back(stamp.id);
      }
    } catch (const Unreadable& error) {
      found = {.changed = std::vector<Id>(), .missing = error.what()};
    }
  }
  if (survey.invoices.changed != std::vector<Id>()) survey.receivables.changed.reset();

  // The ERP's clock has reached its newest stamp, and has run on as ours has. Starting earlier only
  // costs time, so the start is held back for a stamp from the future or a clock that jumped.
  Moment next = newest - kLongestTransaction;
  if (last) next = std::max(next, last->since + (local_time - last->made));
  next = std::min({next, newest + 1s, local_time - kLongestTransaction});
  survey.cursor =
      fmt::format("{}/{}/{}", to_string(next), to_string(newest), to_string(local_time));
  return since;
}

}  // namespace erp_bridge::erp
