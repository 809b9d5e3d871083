#pragma once

#include "backends/sheets/source.h"

// `file` is the whole of an .xlsx file. These throw Error, whose message says "it" of the file.
namespace erp_bridge::sheets {

// Their titles and named ranges. Hidden tabs and charts are left out.
std::vector<Tab> workbook_tabs(std::string file);

Grid read_workbook_tab(std::string file, std::string_view title, const Deadline& deadline);

}  // namespace erp_bridge::sheets
