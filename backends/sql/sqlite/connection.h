#pragma once

#include <filesystem>
#include <unordered_map>

#include "backends/common/deadline.h"
#include "backends/sql/sqlite/file.h"
#include "backends/sql/sqlite/functions.h"

namespace erp_bridge::sql::lite {

// The reserved name under which a file is attached.
std::string schema_of_file(size_t position);

// An empty database in memory with the files attached read-only. A table's plain name finds a
// temporary view first, if there is one: its shadow. Methods throw sqlite::Failure.
class Connection {
 public:
  // `files` must outlive it.
  explicit Connection(std::span<const SqliteFile> files, const Deadline& deadline);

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

  // For SQL from outside: it can only read, and only call allowed functions.
  sqlite::Statement prepare_untrusted(std::string_view sql);

  // Whether this operand of a VOpen instruction is json_each or json_tree.
  bool is_json_table(std::string_view operand) const;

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

  std::span<const SqliteFile> files_;
  const Deadline* deadline_;
  sqlite::Database database_;
  Functions functions_;
  std::vector<FileState> states_;
  std::vector<sqlite::Statement> data_versions_;
  std::optional<sqlite::Statement> begin_;
  std::optional<sqlite::Statement> commit_;
  std::vector<std::string> json_tables_;
  std::unordered_map<std::string, std::string> shadows_;
  size_t fingerprint_ = 0;
  bool is_sound_ = true;
  bool is_untrusted_ = false;
  bool denied_statement_ = false;
  std::string denied_function_;
};

}  // namespace erp_bridge::sql::lite
