#include "backends/sql/sqlite/guard.h"

#include <sqlite3.h>

#include "backends/common/text.h"
#include "backends/sql/refusals.h"
#include "backends/sql/sqlite/quoted_strings.h"

namespace erp_bridge::sql::lite {
namespace {

using sqlite::quote_name;

// The shadow of a denied table reads one of this name, which does not exist.
constexpr std::string_view kDenied = "erp_bridge_denied_";

// Empty if the table can be read as it is.
std::string shadow_of(const Exposure& exposure, const Catalog& catalog, bool avoids_indexes) {
  const Table& table = *exposure.table;
  if (!exposure.denial.empty()) {
    return "SELECT * FROM " + quote_name(std::string(kDenied) + ascii_lower(table.name));
  }
  const bool sorts = exposure.order_is_telling || (avoids_indexes && table.is_view);
  if (!exposure.has_protected_column() && !sorts) return {};
  std::string select;
  std::string order;
  int count = 0;
  for (const ExposedColumn& column : exposure.columns) {
    if (column.is_blocked()) continue;
    select += count++ == 0 ? "SELECT " : ", ";
    const std::string name = quote_name(column.column->name);
    if (column.is_protected()) {
      select.append(kMaskFunction).append("(");
      select.append(std::to_string(static_cast<int>(column.mask_style())));
      select.append(", ").append(name).append(") AS ");
    }
    select += name;
    if (sorts) order += (count == 1 ? " ORDER BY " : ", ") + std::to_string(count);
  }
  select += " FROM " + schema_of_file(catalog.file_of(table)) + "." + quote_name(table.name);
  // Without the limit, SQLite would drop an order that the query does not ask for.
  if (sorts) return select + order + " LIMIT -1 OFFSET 0";
  return avoids_indexes ? select + " NOT INDEXED" : select;
}

// The tables that it would read in a protected column's order. Throws Refusal if it opens any that
// the query does not name.
std::vector<const Exposure*> check_trees(const Program& program, const Catalog& catalog,
                                         const Exposer& exposer) {
  std::vector<const Exposure*> read_in_telling_order;
  for (const Program::Tree& tree : program.trees) {
    const auto holds_tree = [&](const Exposure& exposure) {
      const Table& table = *exposure.table;
      const auto index = std::ranges::find(table.indexes, tree.root_page, &Index::root_page);
      if ((table.id != tree.root_page && index == table.indexes.end()) ||
          !table.off_limits.empty() || tree.file != static_cast<int64_t>(catalog.file_of(table))) {
        return false;
      }
      if (index != table.indexes.end() && exposure.is_telling(*index)) {
        read_in_telling_order.push_back(&exposure);
      }
      return true;
    };
    if (std::ranges::none_of(exposer.touched(), holds_tree)) throw reads_catalog();
  }
  return read_in_telling_order;
}

class Guard {
 public:
  Guard(Tokens query, Planning planning, Connection& connection, const Catalog& catalog,
        Exposer& exposer)
      : query_(query),
        planning_(planning),
        connection_(connection),
        catalog_(catalog),
        exposer_(exposer) {}

  GuardedQuery run() {
    for (size_t i = 0; i < query_.size(); ++i) {
      if (query_[i].name.empty() || exposer_.find("", query_[i].name) == nullptr) continue;
      if (at(query_, i - 1).is('.') && at(query_, i - 2).name == "main") {
        edits_.push_back({text_of(query_.subspan(i - 2, 2)), " "});
      }
    }
    for (const Exposure& table : exposer_.touched()) cast_shadow(table, false);
    allow_quoted_strings(false);
    const std::vector<const Exposure*> telling = compile();
    Usage usage = check_usage(query_, exposer_);
    if (!telling.empty()) {
      for (const Exposure& table : exposer_.touched()) {
        cast_shadow(table, table.table->is_view || std::ranges::count(telling, &table) > 0);
      }
      compile();
    }
    if (!program_->statement) {
      program_->statement = connection_.prepare_untrusted(sql_, planning_);
    }
    constexpr int64_t kBytesPerRow = int64_t{1} << 31;
    constexpr int64_t kLongestValue = int64_t{64} << 20;
    return {{program_, &*program_->statement},
            std::move(usage),
            static_cast<int>(std::min(kBytesPerRow / program_->weight, kLongestValue))};
  }

 private:
  void cast_shadow(const Exposure& table, bool avoids_indexes) {
    connection_.set_shadow(table.table->name, shadow_of(table, catalog_, avoids_indexes));
  }

  void allow_quoted_strings(bool allowed) {
    allows_quoted_strings_ = allowed;
    connection_.allow_quoted_strings(allowed);
  }

  std::vector<const Exposure*> compile() {
    for (;;) {
      sql_ = with_edits(text_of(query_), all_edits());
      try {
        program_ = connection_.program_of(sql_, planning_);
        return check_trees(*program_, catalog_, exposer_);
      } catch (const sqlite::Failure& failure) {
        if (failure.code != SQLITE_ERROR) throw;
        repair_or_refuse(failure.what());
      }
    }
  }

  void repair_or_refuse(std::string_view message) {
    const std::string_view name = trim(message.substr(message.find(':') + 1));
    if (message.starts_with("no such column:")) {
      if (!read_as_string(ascii_lower(name))) throw unknown_column(name, exposer_);
    } else if (message.starts_with("no such table:")) {
      const size_t mark = name.find(kDenied);
      if (mark != std::string_view::npos) {
        const Exposure* table = exposer_.find("", name.substr(mark + kDenied.size()));
        if (table != nullptr && !table->denial.empty()) throw denied_table(*table);
      }
      if (name.starts_with("information_schema.") || name.starts_with("pg_")) throw reads_catalog();
      throw unknown_table(name, exposer_);
    } else if (message.starts_with("no such function:")) {
      throw forbidden_function(name, allowed_functions());
    } else if (message.starts_with("cannot modify") ||
               ascii_lower(message).starts_with("near \"into\"")) {
      throw not_a_select("Writing");
    } else {
      constexpr size_t kLongestMessage = 300;
      throw Refusal("SQLite cannot run this: {}. Send one read-only SELECT in SQLite's dialect.",
                    excerpt(message, kLongestMessage));
    }
  }

  // What is allowed for the sake of a view must not make strings of the query's own names.
  std::vector<Edit> all_edits() const {
    std::vector<Edit> edits = edits_;
    for (const Token& token : query_) {
      if (!token.text.starts_with('"')) continue;
      const bool is_string = strings_.contains(&token);
      const bool is_left_out = std::ranges::any_of(
          edits_, [&](const Edit& edit) { return edit.part.data() == token.text.data(); });
      if (is_left_out || (!is_string && !allows_quoted_strings_)) continue;
      const std::string quote = is_string ? "'" : "`";
      const std::string text =
          replace_all(token.text.substr(1, token.text.size() - 2), "\"\"", "\"");
      edits.push_back(
          {token.text, fmt::format("{0}{1}{0}", quote, replace_all(text, quote, quote + quote))});
    }
    return edits;
  }

  // Returns whether there is something new to try.
  bool read_as_string(const std::string& name) {
    // Each takes another compilation of the whole query.
    constexpr int kMostStrings = 100;
    if (++repairs_ > kMostStrings) {
      throw Refusal("The SQL has more than {} texts in double quotes; write them in single quotes.",
                    kMostStrings);
    }
    const size_t known = strings_.size();
    for (size_t i = 0; i < query_.size(); ++i) {
      const Token& token = query_[i];
      if (token.name == name && token.text.starts_with('"') &&
          is_meant_as_string(query_, i, exposer_)) {
        strings_.insert(&token);
      }
    }
    if (strings_.size() > known) return true;
    if (allows_quoted_strings_) return false;
    allow_quoted_strings(true);  // it may stand in one of the file's own views
    return true;
  }

  Tokens query_;
  Planning planning_;
  Connection& connection_;
  const Catalog& catalog_;
  Exposer& exposer_;
  std::vector<Edit> edits_;
  std::set<const Token*> strings_;  // in double quotes
  std::string sql_;
  std::shared_ptr<Program> program_;
  int repairs_ = 0;
  bool allows_quoted_strings_ = false;
};

}  // namespace

GuardedQuery guard(Tokens query, Planning planning, Connection& connection, const Catalog& catalog,
                   Exposer& exposer) {
  return Guard(query, planning, connection, catalog, exposer).run();
}

}  // namespace erp_bridge::sql::lite
