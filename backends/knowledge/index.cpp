#include "backends/knowledge/index.h"

#include <sqlite3.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "backends/common/text.h"

namespace erp_bridge::knowledge {
namespace {

// AUTOINCREMENT never gives an id twice, so appending to a list of postings keeps it in order.
constexpr std::array<std::string_view, 1> kMigrations = {
    R"(
  CREATE TABLE files (source TEXT PRIMARY KEY, stamp TEXT NOT NULL, problem TEXT) WITHOUT ROWID;
  CREATE TABLE passages (id INTEGER PRIMARY KEY AUTOINCREMENT, source TEXT NOT NULL,
                         heading TEXT NOT NULL, text TEXT NOT NULL);
  CREATE INDEX passages_by_source ON passages (source);
  CREATE TABLE terms (term TEXT PRIMARY KEY, postings BLOB NOT NULL);
  CREATE TABLE totals (passages INTEGER, heading_terms INTEGER, text_terms INTEGER);
  INSERT INTO totals VALUES (0, 0, 0);
)"};

sqlite::Database open(const std::filesystem::path& file) {
  if (file.empty()) {
    sqlite::Database database(":memory:", SQLITE_OPEN_READWRITE);
    for (const std::string_view step : kMigrations) database.execute(std::string(step));
    return database;
  }
  sqlite::Database database = sqlite::open_store(file, kMigrations);
  // A power cut may then lose the last updates, which are made again from the documents.
  database.execute("PRAGMA synchronous = NORMAL; PRAGMA journal_size_limit = 4000000");
  return database;
}

void count(Totals& totals, const std::unordered_map<std::string, Posting>& postings, int64_t sign) {
  totals.passages += sign;
  if (postings.empty()) return;
  totals.heading_terms += sign * postings.begin()->second.heading_length;
  totals.text_terms += sign * postings.begin()->second.text_length;
}

}  // namespace

Index::Index(const std::filesystem::path& file, Analyzer& analyzer)
    : analyzer_(analyzer),
      database_(open(file)),
      totals_(database_.prepare("SELECT passages, heading_terms, text_terms FROM totals")),
      postings_(database_.prepare("SELECT postings FROM terms WHERE term = ?")),
      passage_(database_.prepare("SELECT source, heading, text FROM passages WHERE id = ?")) {}

// A statement that stands on a row keeps its read transaction open.
Index::Snapshot::Snapshot(Index& index) : index_(index) {
  sqlite::Statement& row = index_.totals_.bind();
  if (row.step()) totals_ = {row.integer(0), row.integer(1), row.integer(2)};
}

Index::Snapshot::~Snapshot() { index_.totals_.reset(); }

std::vector<Posting> Index::postings(const std::string& term) {
  if (!postings_.bind(term).step()) return {};
  const void* bytes = sqlite3_column_blob(postings_.handle(), 0);
  std::vector<Posting> list(static_cast<size_t>(sqlite3_column_bytes(postings_.handle(), 0)) /
                            sizeof(Posting));
  if (!list.empty()) std::memcpy(list.data(), bytes, list.size() * sizeof(Posting));
  postings_.reset();
  return list;
}

std::optional<Located> Index::passage(uint32_t id) {
  if (!passage_.bind(int64_t{id}).step()) return std::nullopt;
  Located found{std::string(passage_.text(0)),
                {std::string(passage_.text(1)), std::string(passage_.text(2))}};
  passage_.reset();
  return found;
}

std::map<std::string, std::string> Index::stamps() {
  std::map<std::string, std::string> stamps;
  auto row = database_.prepare("SELECT source, stamp FROM files ORDER BY source");
  while (row.step()) stamps.emplace_hint(stamps.end(), row.text(0), row.text(1));
  return stamps;
}

std::vector<Problem> Index::problems() {
  std::vector<Problem> problems;
  auto row = database_.prepare("SELECT source, problem FROM files WHERE problem IS NOT NULL");
  while (row.step()) problems.push_back({std::string(row.text(0)), std::string(row.text(1))});
  return problems;
}

std::unordered_map<std::string, Posting> Index::postings_of(const std::string& source,
                                                            const Passage& passage, uint32_t id) {
  std::vector<std::string> heading = analyzer_.terms_of(passage.heading);
  // The names of the file and its folders say what it is about, as a heading does.
  for (std::string& term : analyzer_.terms_of(source.substr(0, source.rfind('.')))) {
    if (!is_digit(term.front()) && std::ranges::count(heading, term) == 0) {
      heading.push_back(std::move(term));
    }
  }
  const std::vector<std::string> text = analyzer_.terms_of(passage.text);
  const Posting blank{.passage = id,
                      .heading_length = static_cast<uint16_t>(heading.size()),
                      .text_length = static_cast<uint16_t>(text.size())};
  std::unordered_map<std::string, Posting> postings(heading.size() + text.size());
  for (const auto& term : heading) ++postings.try_emplace(term, blank).first->second.in_heading;
  for (const auto& term : text) ++postings.try_emplace(term, blank).first->second.in_text;
  return postings;
}

void Index::apply(const std::vector<Update>& updates) {
  if (updates.empty()) return;
  sqlite::Transaction transaction(database_);
  auto is_current = database_.prepare(
      "SELECT 1 FROM files WHERE source = ?1 AND stamp = ?2 AND stamp <> '' AND problem IS ?3");
  auto take =
      database_.prepare("DELETE FROM passages WHERE source = ? RETURNING id, heading, text");
  auto add = database_.prepare("INSERT INTO passages (source, heading, text) VALUES (?, ?, ?)");
  auto remember = database_.prepare("REPLACE INTO files VALUES (?, ?, ?)");
  auto forget = database_.prepare("DELETE FROM files WHERE source = ?");
  Changes changes;
  for (const Update& update : updates) {
    const bool another_was_first =
        is_current.bind(update.source, update.stamp, update.problem).step();
    is_current.reset();
    if (another_was_first) continue;
    for (take.bind(update.source); take.step();) {
      const auto id = static_cast<uint32_t>(take.integer(0));
      const auto postings =
          postings_of(update.source, {std::string(take.text(1)), std::string(take.text(2))}, id);
      for (const auto& entry : postings) changes.added.try_emplace(entry.first);
      changes.removed.insert(id);
      count(changes.totals, postings, -1);
    }
    for (const Passage& passage : update.passages) {
      add.bind(update.source, passage.heading, passage.text).run();
      const auto id = static_cast<uint32_t>(sqlite3_last_insert_rowid(database_.handle()));
      const auto postings = postings_of(update.source, passage, id);
      for (const auto& [term, posting] : postings) changes.added[term].push_back(posting);
      count(changes.totals, postings, 1);
    }
    (update.stamp ? remember.bind(update.source, update.stamp, update.problem)
                  : forget.bind(update.source))
        .run();
  }
  write_postings(changes);
  database_
      .prepare(
          "UPDATE totals SET passages = passages + ?, heading_terms = heading_terms + ?, "
          "text_terms = text_terms + ?")
      .bind(changes.totals.passages, changes.totals.heading_terms, changes.totals.text_terms)
      .run();
  transaction.commit();
}

void Index::write_postings(const Changes& changes) {
  auto write = database_.prepare(
      "INSERT INTO terms VALUES (?1, CAST(?2 AS BLOB)) "
      "ON CONFLICT DO UPDATE SET postings = excluded.postings");
  auto erase = database_.prepare("DELETE FROM terms WHERE term = ?");
  for (const auto& [term, added] : changes.added) {
    std::vector<Posting> list = postings(term);
    std::erase_if(list, [&](const Posting& old) { return changes.removed.contains(old.passage); });
    list.insert(list.end(), added.begin(), added.end());
    const std::string_view bytes(reinterpret_cast<const char*>(list.data()),
                                 list.size() * sizeof(Posting));
    (list.empty() ? erase.bind(term) : write.bind(term, bytes)).run();
  }
}

}  // namespace erp_bridge::knowledge
