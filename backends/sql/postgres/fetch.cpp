#include "backends/sql/postgres/fetch.h"

#include "backends/common/text.h"

namespace erp_bridge::sql::pg {
namespace {

// A row too large to be sent as it is makes the server fail with this in its message.
constexpr std::string_view kTooLarge = "erp_bridge_row_too_large";

// The OIDs of built-in types never change.
constexpr Oid kText = 25;
constexpr Oid kVarchar = 1043;

Cell::Kind kind_of(Oid type) {
  switch (type) {
    case 16: return Cell::Kind::kBoolean;
    case 17: return Cell::Kind::kBlob;
    case 20:    // bigint
    case 21:    // smallint
    case 23:    // integer
    case 700:   // real
    case 701:   // double precision
    case 1700:  // numeric
      return Cell::Kind::kNumeral;
    case 790:   // money
    case 1082:  // date
    case 1083:  // time
    case 1114:  // timestamp
    case 1184:  // timestamp with time zone
    case 1186:  // interval
    case 2950:  // uuid
      return Cell::Kind::kPlainText;
    default: return Cell::Kind::kText;
  }
}

std::string fails_above(size_t bytes, std::string_view size) {
  return fmt::format("(CASE WHEN {} > {} THEN '{}' END)::int IS NULL", size, bytes, kTooLarge);
}

std::vector<std::string> column_aliases(ptrdiff_t count) {
  std::vector<std::string> aliases;
  while (std::ssize(aliases) < count) aliases.push_back("c" + std::to_string(aliases.size()));
  return aliases;
}

struct Header {
  explicit Header(const Rows& rows) {
    for (int i = 0; i < rows.columns(); ++i) {
      names.emplace_back(libpq().PQfname(rows.handle(), i));
      kinds.push_back(kind_of(libpq().PQftype(rows.handle(), i)));
    }
  }

  std::vector<std::string> names;
  std::vector<Cell::Kind> kinds;
};

class Fetcher {
 public:
  Fetcher(const GuardedQuery& guarded, const Query& query, Planning planning, Session& session,
          const Exposer& exposer)
      : guarded_(guarded),
        query_(query),
        planning_(planning),
        session_(session),
        exposer_(exposer) {}

  // The size of a row can be bounded without knowing its columns, which saves a round trip.
  Result whole() {
    return run(fmt::format("SELECT * FROM {} p WHERE {}", page(),
                           fails_above(4 * RowWriter::longest_text(query_),
                                       "octet_length(ROW(p.*)::text)")),
               std::nullopt);
  }

  // Has the server cut long texts and measure binary values. Unlike a cast, concat gives the text
  // that the value itself is sent as.
  Result trimmed() {
    Header header(describe());
    const std::vector<std::string> names = column_aliases(std::ssize(header.kinds));
    std::vector<std::string> values;
    for (const Cell::Kind kind : header.kinds) {
      const std::string& name = names[values.size()];
      values.push_back(kind == Cell::Kind::kBlob
                           ? fmt::format("octet_length({})", name)
                           : fmt::format("CASE pg_catalog.num_nulls({0}) WHEN 0 THEN "
                                         "left(pg_catalog.concat({0}), {1}) END",
                                         name, RowWriter::longest_text(query_) + 1));
    }
    return run(fmt::format("SELECT {} FROM {} p({})", join(values), page(), join(names)),
               std::move(header));
  }

  // A page of short rows, which is quicker to measure and to receive in one piece.
  Result small() {
    // A plan that was made with other settings must not be found under the same text.
    const std::string page =
        fmt::format("(SELECT * FROM ({}\n) q LIMIT {}){}", guarded_.sql, rows_to_fetch(),
                    guarded_.avoids_index_order ? " /* in no index's order */" : "");
    const auto measured = session_.listing().small_pages.find_or_make(page, [&] {
      constexpr size_t kLargestPage = 4 << 20;
      const Rows header = describe();
      const std::vector<std::string> names = column_aliases(header.columns());
      std::string lengths = "0";
      for (int column = 0; column < header.columns(); ++column) {
        if (libpq().PQfsize(header.handle(), column) >= 0) continue;
        const Oid type = libpq().PQftype(header.handle(), column);
        const bool is_text = type == kText || type == kVarchar;
        lengths +=
            fmt::format(" + coalesce(pg_catalog.octet_length({}({})), 0)",
                        is_text ? "" : "pg_catalog.concat", names[static_cast<size_t>(column)]);
      }
      return fmt::format("SELECT p.* FROM {} p, LATERAL (SELECT p.*) r({}) WHERE {}", page,
                         join(names),
                         fails_above(kLargestPage / static_cast<size_t>(rows_to_fetch()), lengths));
    });
    return run(*measured, std::nullopt);
  }

 private:
  Rows describe() {
    Transaction transaction =
        start([&](Transaction& begun) { begun.add_description(guarded_.sql); });
    Rows header = transaction.next();
    transaction.finish();
    return header;
  }

  int64_t rows_to_fetch() const {
    constexpr size_t kShortestRow = 4;
    return std::min(query_.limit, static_cast<int64_t>(query_.max_bytes / kShortestRow)) + 1;
  }

  // MATERIALIZED keeps the limit out of the plan, so that all pages see the rows in one order.
  std::string page() const {
    return fmt::format(
        "(WITH erp_bridge_all AS MATERIALIZED ({}\n) TABLE erp_bridge_all LIMIT {} OFFSET {})",
        guarded_.sql, rows_to_fetch(), query_.offset);
  }

  Transaction start(const std::function<void(Transaction&)>& add_statement) {
    Transaction transaction = session_.begin(planning_);
    if (guarded_.avoids_index_order) transaction.set("enable_indexscan = off");
    if (guarded_.avoids_index_order) transaction.set("enable_indexonlyscan = off");
    const auto known = [](const Exposure& table) -> auto& {
      return static_cast<const KnownTable&>(*table.table);
    };
    for (const Exposure& table : exposer_.touched()) add_proof(known(table), transaction);
    add_statement(transaction);
    transaction.send();
    for (const Exposure& table : exposer_.touched()) check_proof(known(table), transaction);
    return transaction;
  }

  Result run(const std::string& sql, std::optional<Header> header) {
    const bool is_trimmed = header.has_value();
    Transaction transaction = start([&](Transaction& begun) { begun.add(sql, query_.parameters); });
    std::optional<RowWriter> writer;
    std::vector<Cell> cells;
    bool more = false;
    const auto take = [&](const Rows& rows) {
      if (!header) header.emplace(rows);
      if (!writer) {
        const std::vector<std::string_view> names(header->names.begin(), header->names.end());
        writer.emplace(query_, exposer_.access().policy, names, guarded_.usage);
      }
      for (int row = 0; row < rows.size() && !more; ++row) {
        cells.clear();
        for (int column = 0; const Cell::Kind kind : header->kinds) {
          cells.push_back(cell_of(rows, row, column++, kind, is_trimmed));
        }
        more = !writer->add(cells);
      }
    };
    planning_ == Planning::kKept ? take(transaction.next()) : transaction.stream(take);
    transaction.finish();
    return writer->finish(more);
  }

  Cell cell_of(const Rows& rows, int row, int column, Cell::Kind kind, bool is_trimmed) const {
    const std::string_view text = rows.text(row, column);
    if (text.empty() && rows.is_null(row, column)) return {};
    if (kind == Cell::Kind::kBoolean)
      return {.kind = kind, .integer = text.starts_with('t') ? 1 : 0};
    if (kind == Cell::Kind::kBlob) {
      return {.kind = kind, .integer = is_trimmed ? rows.integer(row, column) : binary_size(text)};
    }
    return {text.size() > RowWriter::longest_text(query_) ? Cell::Kind::kText : kind, text};
  }

  // Of a bytea in the hex format, or in the old one that escapes a byte as \\ or \ooo.
  static int64_t binary_size(std::string_view text) {
    if (text.starts_with("\\x")) return std::ssize(text) / 2 - 1;
    int64_t size = 0;
    for (size_t i = 0; i < text.size(); ++size)
      i += text[i] != '\\' ? 1U : text[i + 1] == '\\' ? 2U : 4U;
    return size;
  }

  const GuardedQuery& guarded_;
  const Query& query_;
  Planning planning_;
  Session& session_;
  const Exposer& exposer_;
};

}  // namespace

Result fetch(const GuardedQuery& guarded, const Query& query, Planning planning, Session& session,
             const Exposer& exposer) {
  Fetcher fetcher(guarded, query, planning, session, exposer);
  if (planning == Planning::kKept) return fetcher.small();
  try {
    return fetcher.whole();
  } catch (const ServerError& error) {
    if (std::string_view(error.what()).find(kTooLarge) == std::string_view::npos) throw;
  }
  return fetcher.trimmed();
}

}  // namespace erp_bridge::sql::pg
