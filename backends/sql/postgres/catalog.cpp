#include "backends/sql/postgres/catalog.h"

#include "backends/common/text.h"
#include "backends/sql/postgres/own_code.h"

namespace erp_bridge::sql::pg {
namespace {

using Clock = std::chrono::steady_clock;

constexpr const char* kTables = R"(
  SELECT c.oid, n.nspname, c.relname, pg_table_is_visible(c.oid), c.relkind IN ('v', 'm'),
         c.relispartition, d.description,
         has_schema_privilege(n.oid, 'USAGE') AND has_any_column_privilege(c.oid, 'SELECT'),
         c.relrowsecurity
  FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
  LEFT JOIN pg_description d ON d.objoid = c.oid AND d.classoid = 'pg_class'::regclass AND d.objsubid = 0
  WHERE c.relkind IN ('r', 'p', 'f', 'v', 'm') AND n.nspname !~ '^(pg_|information_schema$)'
  ORDER BY n.nspname, c.relname)";

constexpr const char* kParents = "SELECT inhrelid, inhparent FROM pg_inherits";

// A partitioned table is the sum of its parts. `reltuples` is negative until the first ANALYZE.
constexpr std::string_view kSizes = R"(
  SELECT sum(bytes), sum(CASE WHEN reltuples > 0 AND relpages > 0 THEN reltuples::float8 / relpages
           * bytes / current_setting('block_size')::int ELSE pg_stat_get_live_tuples(oid) END)::int8,
         bool_or(relkind = 'f')
  FROM unnest('{{{}}}'::oid[]) WITH ORDINALITY t(id, place)
  LEFT JOIN LATERAL (
    SELECT c.*, pg_relation_size(c.oid) AS bytes FROM pg_class c
    WHERE c.oid = ANY (t.id || ARRAY(SELECT relid::oid FROM pg_partition_tree(t.id))) AND c.relkind <> 'p') part ON true
  GROUP BY place ORDER BY place)";

void add_ancestors(Listing& listing, TableEntry& table, size_t descendant) {
  const auto [first, last] = listing.parents.equal_range(descendant);
  for (auto link = first; link != last; ++link) {
    const TableEntry& parent = listing.tables[link->second];
    table.ancestors.push_back(parent.schema + "." + parent.name);
    listing.descendants[link->second].push_back(&table);
    if (table.hidden.empty()) table.hidden = parent.hidden;
    add_ancestors(listing, table, link->second);
  }
}

void add_tables(Listing& listing, const Rows& tables, const Rows& parents) {
  std::map<int64_t, size_t> by_id;
  for (int i = 0; i < tables.size(); ++i) {
    const std::string schema(tables.text(i, 1));
    const std::string name(tables.text(i, 2));
    by_id[tables.integer(i, 0)] = listing.positions[{schema, name}] = listing.tables.size();
    if (tables.flag(i, 3)) listing.positions[{"", name}] = listing.tables.size();
    listing.has_row_security |= tables.flag(i, 8);
    listing.tables.push_back({
        .schema = schema,
        .name = name,
        .label = tables.flag(i, 3) ? name : schema + "." + name,
        .description = std::string(tables.text(i, 6)),
        .hidden = privacy::why_hidden(schema + "_" + name).value_or(""),
        .id = tables.integer(i, 0),
        .is_view = tables.flag(i, 4),
        .is_partition = tables.flag(i, 5),
        .is_granted = tables.flag(i, 7),
    });
  }
  for (int i = 0; i < parents.size(); ++i) {
    const auto child = by_id.find(parents.integer(i, 0));
    const auto parent = by_id.find(parents.integer(i, 1));
    if (child != by_id.end() && parent != by_id.end())
      listing.parents.emplace(child->second, parent->second);
  }
  for (size_t i = 0; i < listing.tables.size(); ++i) add_ancestors(listing, listing.tables[i], i);
  // A table shows the rows of those that inherit from it, and of its partitions.
  std::vector<std::string*> showing;
  for (const auto& [position, descendants] : listing.descendants) {
    std::string& hidden = listing.tables[position].hidden;
    if (hidden.empty() && std::ranges::any_of(descendants, [](const TableEntry* each) {
          return !each->hidden.empty();
        })) {
      showing.push_back(&hidden);
    }
  }
  for (std::string* hidden : showing) *hidden = "it shows the rows of a hidden table";
}

bool is_unchanged(const KnownTable& table, Transaction transaction) {
  add_proof(table, transaction);
  transaction.send();
  try {
    check_proof(table, transaction);
  } catch (const SchemaChanged&) {
    return false;
  }
  transaction.finish();
  return true;
}

}  // namespace

void Catalog::note_change() {
  const std::lock_guard lock(mutex);
  listing.reset();
  for (const auto& [id, table] : tables) stale.insert(id);
}

Session::Session(Catalog& catalog, Connection& connection, const Deadline& deadline)
    : catalog_(catalog), connection_(connection), deadline_(deadline) {
  {
    const std::lock_guard lock(catalog.mutex);
    listing_ = catalog.listing;
  }
  if (!listing_ || Clock::now() > listing_->expiry) reload();
}

void Session::reload() {
  const auto start = Clock::now();
  Transaction transaction = begin();
  for (const char* query : {kTables, kParents}) transaction.add(query);
  ask_for_unsafe_names(transaction);
  transaction.send();
  const Rows tables = transaction.next();
  const Rows parents = transaction.next();
  UnsafeNames unsafe = next_unsafe_names(transaction);
  transaction.finish();
  auto listing = std::make_shared<Listing>();
  add_tables(*listing, tables, parents);
  listing->unsafe = std::move(unsafe);
  listing->expiry = next_sampling(start) + std::chrono::seconds(2);
  replaced_ = std::exchange(listing_, std::move(listing));
  is_fresh_ = true;
  const std::lock_guard lock(catalog_.mutex);
  catalog_.listing = listing_;
  std::erase_if(catalog_.tables, [&](const auto& known) {
    return !listing_->positions.contains({known.second->schema, known.second->name});
  });
}

std::span<const TableEntry> Session::list() {
  if (!is_fresh_) reload();
  return listing_->tables;
}

std::shared_ptr<const Table> Session::find(std::string_view schema, std::string_view name) {
  const std::pair<std::string, std::string> key(schema, name);
  if (!is_fresh_ && !listing_->positions.contains(key)) reload();
  const auto found = listing_->positions.find(key);
  return found == listing_->positions.end() ? nullptr : table_at(found->second);
}

std::shared_ptr<const KnownTable> Session::table_at(size_t position) {
  const TableEntry& entry = listing_->tables[position];
  std::shared_ptr<const KnownTable>& table = seen_[entry.id];
  if (table) return table;
  const auto family = listing_->descendants.find(position);
  std::span<const TableEntry* const> descendants;
  if (family != listing_->descendants.end()) descendants = family->second;
  std::unique_lock lock(catalog_.mutex);
  const std::shared_ptr<const KnownTable> before =
      catalog_.tables.contains(entry.id) ? catalog_.tables[entry.id] : nullptr;
  const bool is_current =
      before && !catalog_.stale.contains(entry.id) && Clock::now() < before->expiry &&
      before->label == entry.label && before->hidden == entry.hidden &&
      before->is_granted == entry.is_granted && before->descendants.size() == descendants.size();
  lock.unlock();
  // After a new listing, nothing may follow that would prove the table unchanged.
  if (is_current && (!is_fresh_ || is_unchanged(*before, begin()))) return table = before;
  KnownTable fresh =
      read_table(entry, before.get(), listing_->unsafe, descendants, connection_, deadline_);
  const auto [first, last] = listing_->parents.equal_range(position);
  for (auto link = first; link != last; ++link) fresh.parents.push_back(table_at(link->second));
  table = std::make_shared<const KnownTable>(std::move(fresh));
  lock.lock();
  catalog_.stale.erase(entry.id);
  return catalog_.tables[entry.id] = table;
}

std::vector<std::optional<RowCount>> Session::count_rows(
    std::span<const TableEntry* const> tables) {
  constexpr int64_t kLargestCounted = 8 << 20;
  int64_t bytes_left = 8 * kLargestCounted;
  std::vector<std::string> ids;
  for (const TableEntry* table : tables) ids.push_back(std::to_string(table->id));
  Transaction measuring = begin();
  measuring.add(fmt::format(kSizes, join(ids, ",")));
  measuring.send();
  const Rows sizes = measuring.next();
  measuring.finish();

  std::vector<std::optional<RowCount>> counts(tables.size());
  std::vector<size_t> counted;
  Transaction counting = begin();
  for (size_t i = 0; i < tables.size(); ++i) {
    const auto row = static_cast<int>(i);
    const int64_t bytes = sizes.integer(row, 0);
    if (tables[i]->is_view || sizes.flag(row, 2)) continue;
    if (bytes <= std::min(kLargestCounted, bytes_left)) {
      bytes_left -= bytes;
      counting.add("SELECT count(*) FROM " + qualified(*tables[i]));
      counted.push_back(i);
    } else if (sizes.integer(row, 1) > 0) {
      counts[i] = {sizes.integer(row, 1), true};
    }
  }
  counting.send();
  for (const size_t i : counted) counts[i] = {counting.next().integer(0, 0)};
  counting.finish();
  return counts;
}

}  // namespace erp_bridge::sql::pg
