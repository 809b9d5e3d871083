#include <sys/stat.h>

#include <algorithm>
#include <utility>

#include "backends/common/files.h"
#include "backends/common/text.h"
#include "backends/knowledge/document.h"
#include "backends/knowledge/shelf.h"
#include "backends/knowledge/watch.h"

namespace erp_bridge::knowledge {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr size_t kMostDocuments = 200'000;

// Word keeps a lock file "~$name.docx" beside an open document.
bool is_hidden(std::string_view name) { return name.starts_with('.') || name.starts_with("~$"); }

// What people would expect to be searched, and so should be told about.
bool is_in_other_format(const fs::path& name) {
  const std::string ending = ascii_lower(name.extension().string());
  return ending == ".doc" || ending == ".odt" || ending == ".rtf" || ending == ".pages";
}

// Where `file` leads, if that is a document inside `root`, which is canonical.
std::optional<fs::path> resolve(const fs::path& root, const fs::path& file) {
  std::error_code error;
  const fs::path target = fs::canonical(file, error);
  const bool is_inside = !error && std::ranges::mismatch(root, target).in1 == root.end();
  return is_inside && is_document(target.native()) && fs::is_regular_file(target, error)
             ? std::optional(target)
             : std::nullopt;
}

std::string stamp_of(const struct stat& status) {
  const auto since_epoch = [](const timespec& time) {
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
  };
  // File times move in ticks, so a second write just after this one might leave them as they are.
  const auto age =
      std::chrono::system_clock::now().time_since_epoch() - since_epoch(status.st_ctim);
  if (std::chrono::abs(age) < 20ms) return "";
  return fmt::format("{} {} {}", status.st_size, since_epoch(status.st_mtim).count(),
                     since_epoch(status.st_ctim).count());
}

class Walk {
 public:
  Walk(fs::path root, Watch* watch, const Deadline& deadline)
      : root_(std::move(root)), watch_(watch), deadline_(deadline) {}

  Listing run() && {
    while (!folders_.empty()) {
      const std::string folder = std::move(folders_.back());
      folders_.pop_back();
      enter(folder);
    }
    return std::move(listing_);
  }

 private:
  void enter(const std::string& folder) {
    if (watch_ != nullptr) watch_->add(root_ / folder);
    std::error_code error;
    for (fs::directory_iterator entry(root_ / folder, error), end; !error && entry != end;
         entry.increment(error)) {
      deadline_.check("KB_DIR");
      const std::string name = entry->path().filename();
      if (!is_hidden(name)) visit(*entry, folder + name);
    }
    if (!error) return;
    if (folder.empty()) throw Error("Cannot read KB_DIR, {}: {}.", root_.string(), error.message());
    listing_.problems.push_back({folder, fmt::format("it cannot be read: {}.", error.message())});
  }

  void visit(const fs::directory_entry& entry, std::string source) {
    std::error_code ignored;
    const bool is_link = entry.is_symlink(ignored);
    if (entry.is_directory(ignored)) {
      if (is_link) return skip(source, "links to folders are not followed.");
      return folders_.push_back(source + '/');
    }
    if (!is_document(source)) {
      if (is_in_other_format(source)) skip(source, "its format is not read. Save it as .docx.");
      return;
    }
    if (is_link && !resolve(root_, entry.path())) {
      return skip(source, "it is a link that leads to no document in KB_DIR. Put a copy there.");
    }
    struct stat status{};
    if (::stat(entry.path().c_str(), &status) != 0) {
      return skip(source, fmt::format("it cannot be read: {}.", last_system_error()));
    }
    if (!S_ISREG(status.st_mode)) return skip(source, "it is not an ordinary file.");
    if (std::cmp_greater(status.st_size, kMaxFileBytes)) {
      return skip(source, fmt::format("it is over the limit of {} MB.", kMaxFileBytes >> 20));
    }
    listing_.stamps.emplace(std::move(source), stamp_of(status));
    if (listing_.stamps.size() > kMostDocuments) {
      throw Error("KB_DIR has more than the limit of {} documents.", kMostDocuments);
    }
  }

  void skip(const std::string& source, std::string reason) {
    listing_.problems.push_back({source, std::move(reason)});
  }

  fs::path root_;
  Watch* watch_;
  const Deadline& deadline_;
  std::vector<std::string> folders_ = {""};
  Listing listing_;
};

class FolderShelf : public Shelf {
 public:
  explicit FolderShelf(fs::path folder) : folder_(std::move(folder)) {}

  Listing list(const Deadline& deadline) const override {
    return Walk(root(), nullptr, deadline).run();
  }

  std::string read(const std::string& source) const override {
    const bool is_plain = is_document(source) && source.find('\0') == std::string::npos &&
                          std::ranges::none_of(split(source, '/'), [](std::string_view name) {
                            return name.empty() || is_hidden(name);
                          });
    const fs::path folder = root();
    const auto file = is_plain ? resolve(folder, folder / source) : std::nullopt;
    if (!file) throw Refusal("there is no such document.");
    try {
      return read_file(*file, kMaxFileBytes);
    } catch (const Error& error) {
      throw Unavailable("{}", error.what());
    }
  }

  std::optional<Listing> list_if_changed(const Deadline& deadline) override {
    // Closing a watch takes the kernel milliseconds, which a single `call` should not pay.
    if (!std::exchange(listed_before_, true)) return list(deadline);
    if (!watch_) watch_.emplace();
    const fs::path folder = root();
    if (!watch_->saw_change() && folder == watched_) return std::nullopt;
    watched_.clear();
    watch_->restart();
    Listing listing = Walk(folder, &*watch_, deadline).run();
    watched_ = folder;
    return listing;
  }

 private:
  // Asked each time, since KB_DIR may be a link that is moved from release to release.
  fs::path root() const {
    std::error_code error;
    fs::path folder = fs::canonical(folder_, error);
    if (error) throw Error("Cannot read KB_DIR, {}: {}.", folder_.string(), error.message());
    return folder;
  }

  const fs::path folder_;
  bool listed_before_ = false;
  std::optional<Watch> watch_;
  fs::path watched_;  // empty unless the last walk came to its end
};

}  // namespace

std::unique_ptr<Shelf> folder_shelf(fs::path folder) {
  return std::make_unique<FolderShelf>(std::move(folder));
}

}  // namespace erp_bridge::knowledge
