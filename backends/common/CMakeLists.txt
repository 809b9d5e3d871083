erp_bridge_library(common
  PUBLIC fmt::fmt nlohmann_json::nlohmann_json SQLite::SQLite3 Threads::Threads
  PRIVATE httplib_header spdlog::spdlog ${UTF8PROC})
erp_bridge_embed(common ${PROJECT_SOURCE_DIR}/demo_data/* ${PROJECT_SOURCE_DIR}/config/reports.yaml
  ${PROJECT_SOURCE_DIR}/config/glossary.yaml ${PROJECT_SOURCE_DIR}/config/chart.html)
