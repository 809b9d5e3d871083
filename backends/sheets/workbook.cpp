#include "backends/sheets/workbook.h"

#include <algorithm>
#include <charconv>
#include <map>

#include "backends/common/error.h"
#include "backends/common/text.h"
#include "backends/office/long_list.h"
#include "backends/sheets/cell_format.h"

namespace erp_bridge::sheets {
namespace {

using namespace std::string_view_literals;
using office::attribute;
using office::child;
using office::damaged;
using office::local_name;

// Control characters, and an underscore that would look like one, are written as _x000D_.
std::string unescaped(std::string text) {
  constexpr size_t kLength = 7;
  if (text.find("_x00") == std::string::npos) return text;
  std::string plain;
  for (std::string_view rest = text; !rest.empty();) {
    unsigned char code = 0;
    const bool is_escape = rest.size() >= kLength && rest.starts_with("_x00") && rest[6] == '_' &&
                           std::from_chars(&rest[4], &rest[6], code, 16).ptr == &rest[6] &&
                           code < 0x80;
    plain += is_escape ? static_cast<char>(code) : rest.front();
    rest.remove_prefix(is_escape ? kLength : 1);
  }
  return plain;
}

// Of a plain or a rich text, without its phonetic hints.
std::string text_of(pugi::xml_node holder) {
  std::string text;
  for (auto part = holder.first_child(); part; part = part.next_sibling()) {
    const std::string_view name = local_name(part.name());
    if (name == "t") text += part.text().get();
    if (name == "r") text += child(part, "t").text().get();
  }
  return unescaped(std::move(text));
}

class Workbook {
 public:
  explicit Workbook(std::string file) : package_(std::move(file)) {
    const std::string main = package_.main_part();
    links_ = package_.relationships(main);
    document_ = package_.xml(main);
    root_ = document_.document_element();
    if (local_name(root_.name()) != "workbook") throw Error("it is not a workbook.");
    from_1904_ = attribute(child(root_, "workbookPr"), "date1904").as_bool();
  }

  std::vector<Tab> tabs() const {
    std::vector<Tab> found;
    for (const auto tab : child(root_, "sheets")) {
      if (!part_of(tab).empty()) found.push_back({.title = attribute(tab, "name").value()});
    }
    for (const auto defined : child(root_, "definedNames")) {
      const std::string name = attribute(defined, "name").value();
      const std::string_view target = defined.text().get();
      const size_t bang = target.rfind('!');
      if (name.starts_with("_xlnm.") || bang == std::string_view::npos) continue;
      const auto tab = std::ranges::find(found, unquote_name(target.substr(0, bang)), &Tab::title);
      const std::optional<Area> area = Area::parse(target.substr(bang + 1));
      if (area && tab != found.end()) tab->ranges.push_back({name, *area});
    }
    return found;
  }

  Grid read(std::string_view name, const Deadline& deadline) {
    const std::string part = part_of(child(root_, "sheets").find_child([&](pugi::xml_node tab) {
      return attribute(tab, "name").value() == name;
    }));
    if (part.empty()) throw Error("its tabs have just changed. Try again.");
    Grid grid;
    for (const office::Relationship& link : links_) {
      if (link.kind == "styles") read_formats(package_.xml(link.part).document_element(), grid);
      if (link.kind != "sharedStrings") continue;
      for_each_item(package_, {link.part, "sst", "si"}, deadline, [&](pugi::xml_node item) {
        if (strings_.size() == kMaxCells) throw Error("it has over {} texts. Split it.", kMaxCells);
        strings_.push_back(text_of(item));
      });
    }
    Address at;
    for_each_item(package_, {part, "sheetData", "row"}, deadline, [&](pugi::xml_node row) {
      at = {0, row.attribute("r").as_uint(at.row + 1)};
      for (auto cell = row.first_child(); cell; cell = cell.next_sibling()) add(grid, at, cell);
    });
    return grid;
  }

 private:
  // Empty unless this is a visible tab of cells.
  std::string part_of(pugi::xml_node tab) const {
    const auto link =
        std::ranges::find(links_, attribute(tab, "id").value(), &office::Relationship::id);
    const bool visible = attribute(tab, "state").as_string("visible") == "visible"sv;
    return visible && link != links_.end() && link->kind == "worksheet" ? link->part : "";
  }

  void read_formats(pugi::xml_node styles, Grid& grid) {
    std::map<unsigned, CellFormat> custom;
    for (const auto format : child(styles, "numFmts")) {
      custom[format.attribute("numFmtId").as_uint()] =
          CellFormat::parse(format.attribute("formatCode").value(), grid);
    }
    for (const auto style : child(styles, "cellXfs")) {
      if (style.type() != pugi::node_element) continue;
      const unsigned id = style.attribute("numFmtId").as_uint();
      formats_.push_back(custom.contains(id) ? custom[id] : CellFormat::built_in(id));
    }
  }

  // Moves `at` on to the cell.
  void add(Grid& grid, Address& at, pugi::xml_node cell) const {
    if (cell.type() != pugi::node_element) return;
    ++at.column;
    std::string_view type = "n";
    size_t style = 0;
    for (auto each = cell.first_attribute(); each; each = each.next_attribute()) {
      const char* name = each.name();
      if (name[1] != '\0') continue;
      if (*name == 't') type = each.value();
      if (*name == 's') style = each.as_uint();
      if (*name != 'r') continue;
      at.column = Address::parse(each.value()).value_or(Address{}).column;
      if (at.column == 0) damaged("a cell has no address");
    }
    if (type == "inlineStr") return grid.add(at, Kind::kText, text_of(child(cell, "is")));

    const pugi::xml_node stored = child(cell, "v");
    const std::string_view value = stored.text().get();
    if (value.empty()) {
      const bool is_empty_text = type == "str" && !stored.empty();
      if (!is_empty_text && !child(cell, "f").empty()) grid.add(at, Kind::kText, kUncalculated);
    } else if (type == "n") {
      add_number(grid, at, value, style < formats_.size() ? formats_[style] : CellFormat(),
                 from_1904_);
    } else if (type == "s") {
      const size_t index = stored.text().as_uint();
      if (index >= strings_.size()) damaged("a text is missing");
      grid.add(at, Kind::kText, strings_[index]);
    } else if (type == "b") {
      grid.add(at, Kind::kBoolean, stored.text().as_bool() ? "true" : "false");
    } else {
      grid.add(at, Kind::kText, unescaped(std::string(value)));
    }
  }

  office::Package package_;
  std::vector<office::Relationship> links_;
  pugi::xml_document document_;
  pugi::xml_node root_;
  bool from_1904_ = false;
  std::vector<std::string> strings_;
  std::vector<CellFormat> formats_;
};

}  // namespace

std::vector<Tab> workbook_tabs(std::string file) { return Workbook(std::move(file)).tabs(); }

Grid read_workbook_tab(std::string file, std::string_view title, const Deadline& deadline) {
  return Workbook(std::move(file)).read(title, deadline);
}

}  // namespace erp_bridge::sheets
