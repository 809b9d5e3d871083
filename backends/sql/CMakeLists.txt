# Both are loaded on first use (postgres/libraries.cpp), so only their headers are needed here.
find_package(PostgreSQL REQUIRED)
find_library(PG_QUERY pg_query REQUIRED)
file(REAL_PATH ${PG_QUERY} pg_query_file)
cmake_path(GET pg_query_file FILENAME pg_query_name)

erp_bridge_library(sql PUBLIC common privacy PRIVATE ${CMAKE_DL_LIBS} ${UTF8PROC})
target_include_directories(sql SYSTEM PUBLIC ${PostgreSQL_INCLUDE_DIRS})
set_source_files_properties(postgres/libraries.cpp PROPERTIES
                            COMPILE_DEFINITIONS "PG_QUERY_LIBRARY=\"${pg_query_name}\"")
