#include "backends/sheets/folder_source.h"

#include <sys/stat.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <mutex>

#include "backends/common/error.h"
#include "backends/common/files.h"
#include "backends/common/text.h"
#include "backends/office/text_file.h"
#include "backends/sheets/csv.h"
#include "backends/sheets/workbook.h"

namespace erp_bridge::sheets {
namespace {

namespace fs = std::filesystem;

constexpr size_t kMaxFileBytes = size_t{128} << 20;
constexpr size_t kMaxFiles = 5000;

enum class Format { kNone, kCsv, kWorkbook, kUnsupported };

Format format_of(const fs::path& file) {
  const std::string extension = ascii_lower(file.extension().string());
  if (extension == ".csv" || extension == ".tsv") return Format::kCsv;
  if (extension == ".xlsx" || extension == ".xlsm") return Format::kWorkbook;
  const bool is_spreadsheet =
      std::ranges::count(names(".xls", ".xlsb", ".ods", ".numbers"), extension) > 0;
  return is_spreadsheet ? Format::kUnsupported : Format::kNone;
}

// A second write within one tick of the file system's clock would leave the times as they are, so
// a file that has only just been written gets a version that is never seen again.
std::string version_of(const fs::path& file) {
  using namespace std::chrono;
  struct stat status{};
  ::stat(file.c_str(), &status);
  const auto changed = seconds(status.st_ctim.tv_sec) + nanoseconds(status.st_ctim.tv_nsec);
  const auto now = system_clock::now().time_since_epoch();
  const auto tick = status.st_ctim.tv_nsec % 1'000'000 == 0 ? 2000ms : 20ms;
  return fmt::format("{}:{}:{}.{}:{}", status.st_ino, status.st_size, status.st_mtim.tv_sec,
                     status.st_mtim.tv_nsec, (abs(now - changed) < tick ? now : changed).count());
}

bool leads_outside(const fs::directory_entry& entry, const fs::path& folder) {
  return entry.is_symlink() &&
         *fs::canonical(entry.path()).lexically_relative(fs::canonical(folder)).begin() == "..";
}

class FolderSource : public Source {
 public:
  explicit FolderSource(fs::path folder) : folder_(std::move(folder)) {}

  std::string place() const override { return "the folder " + folder_.string(); }

  std::vector<Tab> list(const Deadline& deadline) override {
    const std::vector<fs::path> files = find_files(deadline);
    std::map<std::string, int> files_named;
    for (const fs::path& file : files) {
      files_named[fold(book_of(file))] += format_of(file) == Format::kUnsupported ? 0 : 1;
    }
    const std::lock_guard lock(mutex_);
    std::erase_if(seen_,
                  [&](const auto& each) { return !std::ranges::binary_search(files, each.first); });
    std::vector<Tab> all;
    for (const fs::path& file : files) {
      deadline.check("SHEETS_DIR");
      const std::string version = version_of(folder_ / file);
      std::vector<Tab>& tabs = seen_[file];
      if (tabs.empty() || tabs.front().version != version) tabs = tabs_of(file, version);
      const bool is_unique =
          format_of(file) != Format::kUnsupported && files_named[fold(book_of(file))] == 1;
      const std::string book = is_unique ? book_of(file) : file.string();
      for (const Tab& tab : tabs) {
        all.push_back(tab);
        all.back().name = tabs.size() == 1 ? book : book + "/" + tab.title;
      }
    }
    return all;
  }

  Grid read(const Tab& tab, const Deadline& deadline) override {
    std::string content = read_file(folder_ / tab.file, kMaxFileBytes);
    if (format_of(tab.file) == Format::kCsv)
      return read_csv(office::text_of_file(std::move(content)));
    return read_workbook_tab(std::move(content), tab.title, deadline);
  }

 private:
  static std::string book_of(fs::path file) { return file.replace_extension().string(); }

  // Relative to the folder, and sorted.
  std::vector<fs::path> find_files(const Deadline& deadline) const try {
    std::vector<fs::path> files;
    if (fs::is_empty(folder_)) return files;  // throws where the walk would skip the folder itself
    fs::recursive_directory_iterator walk(folder_, fs::directory_options::skip_permission_denied);
    for (const fs::directory_entry& entry : walk) {
      deadline.check("SHEETS_DIR");
      const std::string name = entry.path().filename().string();
      std::error_code broken_link;
      if (name.starts_with('.') || name.starts_with("~$")) {  // hidden, or Excel's lock
        walk.disable_recursion_pending();
      } else if (format_of(name) != Format::kNone && entry.is_regular_file(broken_link) &&
                 !leads_outside(entry, folder_)) {
        files.push_back(entry.path().lexically_relative(folder_));
      }
      if (files.size() > kMaxFiles) {
        throw Error("SHEETS_DIR holds more than {} spreadsheets; name a smaller folder.",
                    kMaxFiles);
      }
    }
    std::ranges::sort(files);
    return files;
  } catch (const fs::filesystem_error& error) {
    throw Error("Cannot read {}: {}. Check SHEETS_DIR.", place(), error.code().message());
  }

  // Never none: a file that cannot be read is listed with its problem.
  std::vector<Tab> tabs_of(const fs::path& file, const std::string& version) const {
    std::vector<Tab> tabs(1);
    try {
      if (format_of(file) == Format::kUnsupported) throw Error("save it as .xlsx or .csv.");
      if (format_of(file) == Format::kWorkbook) {
        std::string content = read_file(folder_ / file, kMaxFileBytes);
        if (content.empty()) throw Error("the file is empty. Save or export it again.");
        tabs = workbook_tabs(std::move(content));
        if (tabs.empty()) throw Error("it has no visible tab of cells.");
      }
    } catch (const Error& error) {
      tabs = {{.problem = error.what()}};
    }
    tabs.front().aliases = {book_of(file), file.string(), file.stem().string()};
    for (Tab& tab : tabs) {
      tab.file = file.string();
      tab.version = version;
      if (tab.title.empty()) continue;
      tab.aliases.insert(tab.aliases.end(),
                         {tab.title, book_of(file) + "/" + tab.title, tab.file + "/" + tab.title});
    }
    return tabs;
  }

  const fs::path folder_;
  std::mutex mutex_;
  std::map<fs::path, std::vector<Tab>> seen_;  // guarded by mutex_
};

}  // namespace

std::unique_ptr<Source> folder_source(fs::path folder) {
  return std::make_unique<FolderSource>(std::move(folder));
}

}  // namespace erp_bridge::sheets
