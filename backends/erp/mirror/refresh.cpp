// A collection that is read whole goes to staging tables, a page per transaction. One last
// transaction swaps those in, and reads the changed records of the other collections.

#include "backends/erp/mirror/refresh.h"

#include <algorithm>
#include <map>

#include "backends/erp/mirror/row_writer.h"
#include "backends/erp/mirror/schema.h"
#include "backends/erp/mirror/store.h"
#include "backends/erp/time_zone.h"

namespace erp_bridge::erp {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view kStaged = "next_";
constexpr int64_t kFirstPage = 100;
constexpr int64_t kLargestPage = 1000;
constexpr int64_t kLinesPerPage = 10'000;
constexpr int64_t kIdsPerPage = 10'000;
// A pass that took longer is followed by one for what changed meanwhile.
constexpr std::chrono::microseconds kLongPass = 1min;

std::vector<Id> ids_from(sqlite::Database& database, const std::string& sql) {
  std::vector<Id> ids;
  for (sqlite::Statement rows = database.prepare(sql); rows.step();) ids.push_back(rows.integer(0));
  return ids;
}

// Paging on the last id would otherwise skip records, or never end.
void check_answer(const BatchQuery& query, const std::vector<Id>& ids) {
  Id before = query.after_id;
  for (const Id id : ids) {
    if (id <= before || (query.ids && !std::ranges::binary_search(*query.ids, id))) {
      throw Error("The ERP sent {} that were not asked for, or not in the order of their ids.",
                  name_of(query.collection));
    }
    before = id;
  }
}

// How many records such as these make a page that is small enough for a reply, and for memory.
int64_t fitting_page(const Batch& batch) {
  int64_t lines = 0;
  for (const Document& each : batch.invoices) lines += std::ssize(each.lines);
  for (const Document& each : batch.orders) lines += std::ssize(each.lines);
  if (lines == 0) return kLargestPage;
  const int64_t documents = std::ssize(batch.invoices) + std::ssize(batch.orders);
  return std::clamp<int64_t>(kLinesPerPage * documents / lines, 1, kLargestPage);
}

class Refresh {
 public:
  Refresh(Backend& backend, sqlite::Database& database, const RefreshOptions& options)
      : backend_(backend), database_(database), options_(options) {}

  int64_t run() {
    const auto interrupted = load_pass(database_, Slot::kRunning);
    begin(options_.from_scratch, interrupted);
    const bool resumed = interrupted && interrupted->began == pass_.began;
    finish();
    const bool took_long = microseconds_now() - pass_.began > kLongPass.count();
    if (resumed || (took_long && pass_.survey.cursor)) {
      begin(false, std::nullopt);
      finish();
    }
    return rows_;
  }

 private:
  Deadline deadline() const { return Deadline(options_.timeout, options_.stop); }
  bool is_read_whole(Collection collection) const { return !pass_.survey.of(collection).changed; }

  bool has_same_books(const Pass& other) const {
    return other.survey.identity == pass_.survey.identity &&
           other.survey.currency == pass_.survey.currency && other.time_zone == pass_.time_zone &&
           other.survey.deliveries_missing == pass_.survey.deliveries_missing &&
           std::ranges::all_of(kCollections, [&](Collection each) {
             return other.survey.of(each).missing.has_value() ==
                    pass_.survey.of(each).missing.has_value();
           });
  }

  void begin(bool from_scratch, const std::optional<Pass>& interrupted) {
    const auto last = from_scratch ? std::nullopt : load_pass(database_, Slot::kFinished);
    pass_ = {.as_of = timestamp_now(), .began = microseconds_now()};
    pass_.survey = backend_.survey({last ? last->survey.cursor : Text()}, deadline());
    pass_.time_zone = options_.time_zone ? options_.time_zone : pass_.survey.time_zone;
    company_day(pass_.time_zone);  // an unknown zone fails before the long part

    if (!last || !last->survey.cursor || !has_same_books(*last)) {
      for (const Collection each : kCollections) pass_.survey.of(each).changed.reset();
    } else if (CollectionSurvey& open = pass_.survey.receivables;
               open.changed != std::vector<Id>() || open.count != last->survey.receivables.count) {
      open.changed.reset();  // one payment can move several of them
    }
    if (interrupted && !from_scratch && has_same_books(*interrupted) && interrupted->done > 0 &&
        std::ranges::any_of(kCollections, [&](Collection each) {
          return each != Collection::kReceivables && !interrupted->survey.of(each).changed;
        })) {
      pass_ = *interrupted;
      return;
    }
    sqlite::Transaction transaction(database_);
    for (const MirrorTable& table : mirror_tables()) {
      database_.execute(fmt::format("DROP TABLE IF EXISTS {}{}", kStaged, table.name));
      if (is_read_whole(table.collection)) database_.execute(table.create_sql(kStaged));
    }
    save_pass(database_, Slot::kRunning, pass_);
    transaction.commit();
  }

  void finish() {
    for (; pass_.collection < std::ssize(kCollections); ++pass_.collection, pass_.after_id = 0) {
      const auto collection = static_cast<Collection>(pass_.collection);
      if (is_read_whole(collection) && !pass_.survey.of(collection).missing) stage(collection);
    }
    sqlite::Transaction transaction(database_);
    read_again_.clear();
    add_invoices_with_other_receivables();
    for (const Collection each : kCollections) is_read_whole(each) ? swap_in(each) : update(each);
    copy_partner_names();
    for (const Collection each : kCollections) pass_.survey.of(each).changed.reset();
    save_pass(database_, Slot::kFinished, pass_);
    save_pass(database_, Slot::kRunning, std::nullopt);
    transaction.commit();
  }

  // Pages grow while the ERP answers within a second, and shrink when it is slow.
  Batch read(BatchQuery query) {
    query.time_zone = pass_.time_zone;
    while (true) {
      query.limit = page_;
      const Deadline limit = deadline();
      const auto start = Deadline::Clock::now();
      try {
        Batch batch = backend_.read_batch(query, limit);
        const auto taken = Deadline::Clock::now() - start;
        if (taken < 1s) page_ *= 2;
        if (taken > 4s) page_ = std::max<int64_t>(page_ / 2, 1);
        page_ = std::min(page_, fitting_page(batch));
        check_answer(query, batch.ids());
        return batch;
      } catch (const Error&) {
        if (limit.cancelled() || !limit.over() || page_ < kFirstPage / 4) throw;
        page_ /= 5;
      }
    }
  }

  void advance(size_t records) {
    pass_.done += static_cast<int64_t>(records);
    if (options_.on_progress) options_.on_progress(pass_.done, pass_.total());
  }

  void stage(Collection collection) {
    RowWriter writer(database_, collection, kStaged, pass_.survey);
    page_ = kFirstPage;
    while (true) {
      Batch batch = read({collection, pass_.after_id});
      const std::vector<Id> ids = batch.ids();
      if (ids.empty()) return;
      sqlite::Transaction transaction(database_);
      rows_ += writer.add(std::move(batch));
      pass_.after_id = ids.back();
      advance(ids.size());
      save_pass(database_, Slot::kRunning, pass_);
      transaction.commit();
    }
  }

  void swap_in(Collection collection) {
    for (const MirrorTable& table : tables_of(collection)) {
      database_.execute(
          fmt::format("DROP TABLE IF EXISTS {0}; ALTER TABLE {1}{0} RENAME TO {0}; {2} ANALYZE {0}",
                      table.name, kStaged, table.index_sql()));
    }
  }

  // A payment need not touch its invoice, but it does change what is open of it.
  void add_invoices_with_other_receivables() {
    if (is_read_whole(Collection::kInvoices) || !is_read_whole(Collection::kReceivables)) return;
    const std::vector<Id> ids = ids_from(
        database_, fmt::format("SELECT invoice_id FROM (SELECT * FROM erp_receivables UNION ALL "
                               "SELECT * FROM {}erp_receivables) WHERE invoice_id NOT NULL "
                               "GROUP BY id, invoice_id, due_date, company_amount "
                               "HAVING count(*) = 1",
                               kStaged));
    std::vector<Id>& changed = *pass_.survey.invoices.changed;
    changed.insert(changed.end(), ids.begin(), ids.end());
  }

  // Those that the ERP no longer has are left out.
  void read_again(Collection collection, std::vector<Id> ids) {
    std::ranges::sort(ids);
    RowWriter writer(database_, collection, "", pass_.survey);
    for (const Id id : ids) writer.remove(id);
    page_ = kFirstPage;
    for (auto next = ids.begin(); next != ids.end();) {
      const auto end = next + std::min(page_, ids.end() - next);
      Batch batch = read({.collection = collection, .ids = std::vector(next, end)});
      const std::vector<Id> found = batch.ids();
      // A server may send fewer than the limit; only an empty answer says that the rest are gone.
      next = found.empty() ? end : std::upper_bound(next, ids.end(), found.back());
      rows_ += writer.add(std::move(batch));
      std::ranges::copy(found, std::back_inserter(read_again_[collection]));
      advance(found.size());
    }
  }

  void update(Collection collection) {
    const CollectionSurvey& found = pass_.survey.of(collection);
    if (collection == Collection::kReceivables || found.missing) return;
    read_again(collection, *found.changed);

    // Every new record is here by now, so a deletion shows in the count.
    const std::string_view table = tables_of(collection).front().name;
    if (database_.integer_of(fmt::format("SELECT count(*) FROM {}", table)) == found.count) return;
    std::vector<Id> theirs;
    for (BatchQuery query{.collection = collection, .limit = kIdsPerPage};;) {
      const std::vector<Id> page = backend_.list_ids(query, deadline());
      if (page.empty()) break;
      check_answer(query, page);
      theirs.insert(theirs.end(), page.begin(), page.end());
      query.after_id = page.back();
    }
    std::vector<Id> differing;
    std::ranges::set_symmetric_difference(
        ids_from(database_, fmt::format("SELECT id FROM {} ORDER BY id", table)), theirs,
        std::back_inserter(differing));
    read_again(collection, std::move(differing));
  }

  // Renaming a partner touches none of its documents.
  void copy_partner_names() {
    for (const Collection each : {Collection::kInvoices, Collection::kOrders}) {
      const std::string copy = fmt::format(
          "UPDATE {} AS d SET partner_name = coalesce(p.name, p.contact_name) FROM erp_partners p "
          "WHERE d.partner_name IS NOT coalesce(p.name, p.contact_name) AND ",
          tables_of(each).front().name);
      if (is_read_whole(each) || is_read_whole(Collection::kPartners)) {
        database_.execute(copy + "p.id = +d.partner_id");
        continue;
      }
      for (const auto& [changed, key] :
           {std::pair(each, "d.id"), {Collection::kPartners, "p.id"}}) {
        sqlite::Statement one =
            database_.prepare(fmt::format("{}p.id = d.partner_id AND {} = ?", copy, key));
        for (const Id id : read_again_[changed]) one.bind(id).run();
      }
    }
  }

  Backend& backend_;
  sqlite::Database& database_;
  const RefreshOptions& options_;
  Pass pass_;
  std::map<Collection, std::vector<Id>> read_again_;  // in this pass
  int64_t page_ = kFirstPage;
  int64_t rows_ = 0;
};

}  // namespace

int64_t refresh(Backend& backend, sqlite::Database& database, const RefreshOptions& options) {
  return Refresh(backend, database, options).run();
}

}  // namespace erp_bridge::erp
