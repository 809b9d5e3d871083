if(ERP_BRIDGE_SANITIZERS MATCHES fuzzer)
  # No target needs the HTTP client, which is the slowest file to compile.
  set_source_files_properties(${PROJECT_SOURCE_DIR}/backends/common/http_client.cpp
                              TARGET_DIRECTORY common PROPERTIES HEADER_FILE_ONLY ON)
endif()

add_library(fuzz_libfuzzer OBJECT libfuzzer.cpp)
target_link_libraries(fuzz_libfuzzer PRIVATE common)
add_library(fuzz_replay OBJECT replay.cpp)
target_link_libraries(fuzz_replay PRIVATE common)

# With libFuzzer, fuzz_NAME has only the SOURCES and LIBRARIES that it needs. Otherwise it is a
# test that replays the seeds.
function(fuzz_target name)
  cmake_parse_arguments(PARSE_ARGV 1 needed "" "" "SOURCES;LIBRARIES")
  add_executable(fuzz_${name} ${name}.cpp)
  if(ERP_BRIDGE_SANITIZERS MATCHES fuzzer)
    list(TRANSFORM needed_SOURCES PREPEND ${PROJECT_SOURCE_DIR}/)
    file(GLOB sources CONFIGURE_DEPENDS ${name}.cpp ${needed_SOURCES})
    target_sources(fuzz_${name} PRIVATE ${sources})
    target_include_directories(fuzz_${name} PRIVATE ${PROJECT_BINARY_DIR}/generated)
    target_compile_options(fuzz_${name} PRIVATE -O1)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    target_link_libraries(fuzz_${name} PRIVATE fuzz_libfuzzer test_paths ${needed_LIBRARIES})
  else()
    target_link_libraries(fuzz_${name} PRIVATE fuzz_replay test_paths bridge)
    add_test(NAME fuzz.${name} COMMAND fuzz_${name} ${CMAKE_CURRENT_SOURCE_DIR}/seeds/${name}.txt)
  endif()
endfunction()

fuzz_target(dotenv SOURCES bridge/config/dotenv.cpp)
fuzz_target(ranges SOURCES backends/sheets/area.cpp backends/sheets/range_names.cpp)
fuzz_target(periods SOURCES backends/reports/period.cpp)
fuzz_target(mcp SOURCES bridge/mcp/*.cpp bridge/access/scopes.cpp bridge/http/message.cpp)
fuzz_target(sqlite LIBRARIES sql)
fuzz_target(postgres LIBRARIES sql)
fuzz_target(cells SOURCES backends/sheets/area.cpp backends/sheets/csv.cpp backends/sheets/grid.cpp
                          backends/sheets/written_*.cpp LIBRARIES privacy ${LIBCSV} ${UTF8PROC})
fuzz_target(free_text LIBRARIES privacy)
