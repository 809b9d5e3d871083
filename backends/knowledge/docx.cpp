#include "backends/knowledge/docx.h"

#include <map>
#include <optional>

#include "backends/common/text.h"
#include "backends/knowledge/headings.h"
#include "backends/office/package.h"

namespace erp_bridge::knowledge {
namespace {

using office::attribute;
using office::child;
using office::local_name;

constexpr size_t kMaxUnpackedBytes = size_t{128} << 20;
constexpr int kDeepestNesting = 200;

pugi::xml_attribute value_of(pugi::xml_node parent, std::string_view name) {
  return attribute(child(parent, name), "val");
}

// Word counts from 0, and gives 9 to body text.
std::optional<int> outline_level(pugi::xml_node properties) {
  const int level = value_of(properties, "outlineLvl").as_int(9);
  return level >= 0 && level < 9 ? std::optional(level + 1) : std::nullopt;
}

bool is_hidden(pugi::xml_node run) {
  const pugi::xml_node vanish = child(child(run, "rPr"), "vanish");
  return !vanish.empty() && attribute(vanish, "val").as_bool(true);
}

class Reader {
 public:
  // A style's id is in the author's language, but the name of a built-in one is always English.
  void learn_styles(pugi::xml_node styles) {
    for (const pugi::xml_node style : styles) {
      const std::string name = ascii_lower(value_of(style, "name").value());
      std::optional<int> level = outline_level(child(style, "pPr"));
      if (name == "title") level = 0;
      if (name.starts_with("heading ") && is_digit(name.back())) level = name.back() - '0';
      if (level) levels_[attribute(style, "styleId").value()] = *level;
    }
  }

  void read_children(pugi::xml_node parent, int depth = 0) {
    if (depth > kDeepestNesting) throw Error("it is nested too deeply. Save it again from Word.");
    for (const pugi::xml_node node : parent) read(node, depth + 1);
  }

  Document take() { return std::move(document_); }

 private:
  void read(pugi::xml_node node, int depth) {
    const std::string_view name = local_name(node.name());
    // Fallback repeats a text box for older programs.
    if (name == "del" || name == "moveFrom" || name == "Fallback" || name == "pPr" ||
        (name == "r" && is_hidden(node))) {
      return;
    }
    if (name == "t") {
      document_.text += node.child_value();
    } else if (name == "tab") {
      document_.text += '\t';
    } else if (name == "br" || name == "cr") {
      document_.text += '\n';
    } else if (name == "noBreakHyphen") {
      document_.text += '-';
    } else if (name == "p") {
      read_paragraph(node, depth);
    } else if (name == "tc") {
      read_cell(node, depth);
    } else {
      read_children(node, depth);
      if (name == "tr") document_.text += "|\n";
      if (name == "tbl") document_.text += '\n';
    }
  }

  void read_cell(pugi::xml_node cell, int depth) {
    document_.text += "| ";
    ++open_cells_;
    read_children(cell, depth);
    --open_cells_;
  }

  void read_paragraph(pugi::xml_node paragraph, int depth) {
    std::string& text = document_.text;
    const pugi::xml_node properties = child(paragraph, "pPr");
    const auto style = levels_.find(value_of(properties, "pStyle").value());
    const auto level = style != levels_.end() ? style->second : outline_level(properties);
    if (!level && !child(properties, "numPr").empty()) text += "- ";
    const size_t begin = text.size();
    const size_t headings = document_.headings.size();
    read_children(paragraph, depth);
    const std::string_view own = trim(std::string_view(text).substr(begin));
    if (own.empty()) return;
    const bool holds_heading = document_.headings.size() > headings;  // in a text box
    if (level && open_cells_ == 0 && !holds_heading && own.size() <= kLongestHeading) {
      document_.headings.push_back({*level, std::string(own), begin, text.size()});
    }
    text += open_cells_ > 0 ? " " : "\n\n";
  }

  std::map<std::string, int> levels_;  // by style
  int open_cells_ = 0;
  Document document_;
};

}  // namespace

Document read_docx(std::string bytes) {
  office::Package package(std::move(bytes), kMaxUnpackedBytes);
  const std::string main = package.main_part();
  const auto links = package.relationships(main);
  Reader reader;
  for (const auto& link : links) {
    if (link.kind == "styles") reader.learn_styles(package.xml(link.part).document_element());
  }
  const pugi::xml_document content = package.xml(main);
  const pugi::xml_node body = child(content.document_element(), "body");
  if (body.empty()) throw Error("it is not a Word document, despite its name.");
  reader.read_children(body);
  for (const auto& link : links) {
    if (link.kind == "footnotes" || link.kind == "endnotes") {
      reader.read_children(package.xml(link.part));
    }
  }
  return reader.take();
}

}  // namespace erp_bridge::knowledge
