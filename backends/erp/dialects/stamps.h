#pragma once

// Finding changes in an ERP that stamps each record with the time of its last write.
//
// A stamp is the start of its transaction, which may commit after a survey has seen later ones, and
// two writes can share a stamp. So each survey asks again for all that is stamped since an hour
// before the one before it. That time is reckoned from the ERP's own stamps, never from our clock.

#include <functional>

#include "backends/erp/books.h"
#include "backends/erp/time_zone.h"

namespace erp_bridge::erp {

// Where the ERP keeps a collection.
struct StampedModel {
  std::string_view model;
  std::vector<std::string_view> parts;  // links to records whose change is one of this record
};

struct Stamp {
  Id id = 0;
  Moment written;
};

// Each may throw Unreadable.
struct StampedBooks {
  std::function<int64_t(Collection)> count;
  // At most `limit`, highest id first, of the records that were written since then, or whose parts
  // were. Of all records, if there is no `since`.
  std::function<std::vector<Stamp>(Collection, std::optional<Moment> since, int64_t limit)> written;
};

// Fills in the collections and the cursor. Returns the time that it looked back to, if any.
std::optional<Moment> survey_stamps(const StampedBooks& books, const Text& cursor, Survey& survey,
                                    Moment local_time = now());

}  // namespace erp_bridge::erp
