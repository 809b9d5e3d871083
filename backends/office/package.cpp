#include "backends/office/package.h"

#include <zip.h>

#include <filesystem>
#include <new>
#include <utility>

#include "backends/common/error.h"

namespace erp_bridge::office {
namespace {

using namespace std::literals;

// Both the formats from before 2007 and encrypted files of today are "compound files".
void refuse_compound_file(std::string_view file) {
  if (!file.starts_with("\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1")) return;
  if (file.find("E\0n\0c\0r\0y\0p\0t\0e\0d\0P\0a\0c\0k\0a\0g\0e"sv) != std::string_view::npos) {
    throw Error("it is protected by a password. Save a copy without one.");
  }
  throw Error("it is in the format of Office 97-2003. Open it and save it as .docx or .xlsx.");
}

}  // namespace

void damaged(std::string_view how) {
  throw Error("it is damaged ({}). Open it and save it again.", how);
}

Package::Package(std::string file, size_t max_unpacked_bytes)
    : file_(std::move(file)), limit_(max_unpacked_bytes) {
  refuse_compound_file(file_);
  if (!file_.starts_with("PK")) {
    throw Error("it is not an Office file, despite its name. Save it as .docx or .xlsx.");
  }
  zip_source_t* source = zip_source_buffer_create(file_.data(), file_.size(), 0, nullptr);
  if (source == nullptr) throw std::bad_alloc();
  archive_ = zip_open_from_source(source, ZIP_RDONLY, nullptr);
  if (archive_ == nullptr) {
    zip_source_free(source);
    damaged("its zip archive is incomplete");
  }
}

Package::~Package() { zip_discard(archive_); }

bool Package::has(const std::string& part) const {
  return zip_name_locate(archive_, part.c_str(), ZIP_FL_NOCASE) >= 0;
}

// The size that the archive claims for the part, which unpack() then holds it to.
size_t Package::reserve(const std::string& part) {
  zip_stat_t status;
  if (zip_stat(archive_, part.c_str(), ZIP_FL_NOCASE, &status) != 0) damaged("a part is missing");
  if (status.encryption_method != ZIP_EM_NONE) {
    throw Error("it is protected by a password. Save a copy without one.");
  }
  if (status.size > limit_ - unpacked_) {
    throw Error("it unpacks to more than the limit of {} MB. Split it.", limit_ >> 20);
  }
  unpacked_ += status.size;
  return status.size;
}

void Package::unpack(const std::string& part, size_t size,
                     const std::function<void(std::string_view)>& take) {
  const std::unique_ptr<zip_file_t, int (*)(zip_file_t*)> entry(
      zip_fopen(archive_, part.c_str(), ZIP_FL_NOCASE), zip_fclose);
  std::string piece(size_t{32} << 10, '\0');
  // The checksum is tested by the read that finds the end.
  for (zip_int64_t length = 1; length != 0;) {
    length = entry ? zip_fread(entry.get(), piece.data(), piece.size()) : -1;
    if (length < 0 || std::cmp_greater(length, size) || (length == 0 && size > 0))
      damaged("a part cannot be unpacked");
    size -= static_cast<size_t>(length);
    take({piece.data(), static_cast<size_t>(length)});
  }
}

void Package::read(const std::string& part, const std::function<void(std::string_view)>& take) {
  unpack(part, reserve(part), take);
}

pugi::xml_document Package::xml(const std::string& part) {
  const size_t size = reserve(part);
  std::unique_ptr<void, pugi::deallocation_function> buffer(
      pugi::get_memory_allocation_function()(size + 1), pugi::get_memory_deallocation_function());
  if (!buffer) throw std::bad_alloc();
  char* end = static_cast<char*>(buffer.get());
  unpack(part, size, [&](std::string_view piece) { end += piece.copy(end, piece.size()); });
  pugi::xml_document document;
  const auto parsed = document.load_buffer_inplace_own(
      buffer.release(), size, pugi::parse_default | pugi::parse_ws_pcdata_single);
  if (!parsed) damaged("a part is not XML");
  return document;
}

std::vector<Relationship> Package::relationships(const std::string& part) {
  const std::filesystem::path from(part);
  const std::string list = from.parent_path() / "_rels" / (from.filename().string() + ".rels");
  std::vector<Relationship> links;
  if (!has(list)) return links;
  const auto document = xml(list);
  for (const auto link : document.document_element()) {
    if (link.attribute("TargetMode").value() == "External"sv) continue;
    const std::string_view type = link.attribute("Type").value();
    const auto target = from.parent_path() / link.attribute("Target").value();
    links.push_back({.id = link.attribute("Id").value(),
                     .kind = std::string(type.substr(type.rfind('/') + 1)),
                     .part = target.lexically_normal().relative_path()});
  }
  return links;
}

std::string Package::main_part() {
  for (auto& link : relationships("")) {
    if (link.kind == "officeDocument") return std::move(link.part);
  }
  throw Error("it is a zip archive but not an Office file. Save it as .docx or .xlsx.");
}

std::string_view local_name(const char* name) {
  const std::string_view whole = name;
  return whole.substr(whole.find(':') + 1);
}

pugi::xml_node child(pugi::xml_node parent, std::string_view name) {
  return parent.find_child([name](pugi::xml_node node) { return local_name(node.name()) == name; });
}

pugi::xml_attribute attribute(pugi::xml_node element, std::string_view name) {
  return element.find_attribute(
      [name](pugi::xml_attribute candidate) { return local_name(candidate.name()) == name; });
}

}  // namespace erp_bridge::office
