#pragma once

#include <filesystem>
#include <memory>

#include "backends/sheets/source.h"

namespace erp_bridge::sheets {

// The .csv and .xlsx files in a folder and below it. Nothing outside it is read.
std::unique_ptr<Source> folder_source(std::filesystem::path folder);

}  // namespace erp_bridge::sheets
