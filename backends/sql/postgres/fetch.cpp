#include "backends/sql/postgres/fetch.h"

#include "backends/common/text.h"

namespace erp_bridge::sql::pg {
namespace {

// A row too large to be sent as it is makes the server fail with this in its message.
constexpr std::string_view kTooLarge = "erp_bridge_row_too_large";

// The OIDs of built-in types never change.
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
  Fetcher(const GuardedQuery& guarded, const Query& query, Session& session, const Exposer& exposer)
      : guarded_(guarded), query_(query), session_(session), exposer_(exposer) {}

  // The size of a row can be bounded without knowing its columns, which saves a round trip.
  Result whole() {
    return run(fmt::format("SELECT * FROM {} p WHERE (CASE WHEN octet_length(ROW(p.*)::text) > {} "
                           "THEN '{}' END)::int IS NULL",
                           page(), 4 * RowWriter::longest_text(query_), kTooLarge),
               std::nullopt);
  }

  // Has the server cut long texts and measure binary values.
  Result trimmed() {
    Transaction transaction =
        start([&](Transaction& begun) { begun.add_description(guarded_.sql); });
    Header header(transaction.next_description());
    transaction.finish();
    std::vector<std::string> names;
    std::vector<std::string> values;
    for (const Cell::Kind kind : header.kinds) {
      const std::string& name = names.emplace_back(fmt::format("c{}", names.size()));
      values.push_back(
          kind == Cell::Kind::kBlob
              ? fmt::format("octet_length({})", name)
              : fmt::format("left({}::text, {})", name, RowWriter::longest_text(query_) + 1));
    }
    return run(fmt::format("SELECT {} FROM {} p({})", join(values), page(), join(names)),
               std::move(header));
  }

 private:
  // MATERIALIZED keeps the limit out of the plan, so that all pages see the rows in one order.
  std::string page() const {
    constexpr size_t kShortestRow = 4;
    const int64_t rows =
        std::min(query_.limit, static_cast<int64_t>(query_.max_bytes / kShortestRow));
    return fmt::format(
        "(WITH erp_bridge_all AS MATERIALIZED ({}\n) TABLE erp_bridge_all LIMIT {} OFFSET {})",
        guarded_.sql, rows + 1, query_.offset);
  }

  Transaction start(const std::function<void(Transaction&)>& add_statement) {
    Transaction transaction = session_.begin();
    transaction.set("synchronize_seqscans = off");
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
    transaction.stream([&](const Rows& rows) {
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
    });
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
  Session& session_;
  const Exposer& exposer_;
};

}  // namespace

Result fetch(const GuardedQuery& guarded, const Query& query, Session& session,
             const Exposer& exposer) {
  Fetcher fetcher(guarded, query, session, exposer);
  try {
    return fetcher.whole();
  } catch (const ServerError& error) {
    if (std::string_view(error.what()).find(kTooLarge) == std::string_view::npos) throw;
  }
  return fetcher.trimmed();
}

}  // namespace erp_bridge::sql::pg
