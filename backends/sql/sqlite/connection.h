#pragma once

#include <filesystem>
#include <unordered_map>

#include "backends/sql/database.h"
#include "backends/sql/sqlite/file.h"
#include "backends/sql/sqlite/functions.h"

namespace erp_bridge::sql::lite {

// The reserved name under which a file is attached.
std::string schema_of_file(size_t position);

// What SQLite would do to run a query.
struct Program {
  struct Tree {
    int64_t file = 0;  // negative for the connection's own schemas
    int64_t root_page = 0;
  };

  std::vector<Tree> trees;                     // the tables and indexes that it opens
  int64_t weight = 0;                          // in instructions that pass quickly over a value
  std::optional<sqlite::Statement> statement;  // there from the start if it is kept
};

// An empty database in memory with the files attached read-only. A table's plain name finds a
// temporary view first, if there is one: its shadow. Methods throw sqlite::Failure.
class Connection {
 public:
  // `files` must outlive it.
  explicit Connection(std::span<const SqliteFile> files, const Deadline& deadline);

  void set_cache_size(size_t bytes);  // for all the files together

  enum class Change { kNone, kData, kSchema };

  // Holds the files still until end(), and says what has changed in them since the last time.
  // After kSchema the connection is of no more use.
  Change begin(const Deadline& deadline);
  void end() noexcept;
  bool is_reusable() const { return is_sound_; }
  void discard() { is_sound_ = false; }

  // Differs when the files' schemas do.
  size_t fingerprint() const { return fingerprint_; }
  std::span<const SqliteFile> files() const { return files_; }

  // An empty `select` removes the shadow.
  void set_shadow(const std::string& table, const std::string& select);

  // Whether a "name" that is no column is a string.
  void allow_quoted_strings(bool allowed);

  // For SQL from outside: it can only read, and only call allowed functions. A statement that is
  // kept fails rather than take another plan than the one that was checked.
  std::shared_ptr<Program> program_of(const std::string& sql, Planning planning);
  sqlite::Statement prepare_untrusted(std::string_view sql, Planning planning);

  sqlite::Database& database() { return database_; }

 private:
  struct FileState {
    uint64_t inode = 0;
    int64_t size = 0;
    int64_t modified = 0;
    int64_t data_version = -1;

    bool operator==(const FileState&) const = default;
  };

  static FileState state_of(const SqliteFile& file);
  static int authorize(void* self, int action, const char* first, const char* second,
                       const char* schema, const char* view);
  void attach_files();
  size_t read_fingerprint();
  Program read_program(const std::string& sql);

  std::span<const SqliteFile> files_;
  const Deadline* deadline_;
  sqlite::Database database_;
  Functions functions_;
  std::vector<FileState> states_;
  std::vector<sqlite::Statement> data_versions_;
  std::optional<sqlite::Statement> begin_;
  std::optional<sqlite::Statement> commit_;
  std::vector<std::string> json_tables_;  // as operands of VOpen
  std::unordered_map<std::string, std::string> shadows_;
  Memo<Program> programs_{32};
  bool allows_quoted_strings_ = true;
  size_t fingerprint_ = 0;
  bool is_sound_ = true;
  bool is_untrusted_ = false;
  bool denied_statement_ = false;
  std::string denied_function_;
};

}  // namespace erp_bridge::sql::lite
