find_package(GTest REQUIRED)
find_path(TROMPELOEIL_INCLUDE_DIR trompeloeil.hpp REQUIRED)
include(GoogleTest)

# Tests spend their time compiling, not running. Their JSON literals mix number types freely.
add_compile_options(-O0 -Wno-conversion)

add_library(test_paths STATIC support/paths.cpp)
target_link_libraries(test_paths PUBLIC common)
target_compile_definitions(test_paths PRIVATE PROJECT_DIR="${PROJECT_SOURCE_DIR}"
                                              PROGRAM="${PROJECT_BINARY_DIR}/erp-bridge")

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
list(FILTER support_sources EXCLUDE REGEX /paths.cpp$)
add_library(test_support OBJECT ${support_sources})
target_link_libraries(test_support PUBLIC test_paths bridge GTest::gtest)
target_include_directories(test_support SYSTEM PUBLIC ${TROMPELOEIL_INCLUDE_DIR})

# One program for each folder that mirrors a source folder: tests/backends/erp gives erp_tests.
file(GLOB folders CONFIGURE_DEPENDS LIST_DIRECTORIES true backends/* bridge/*)
foreach(folder IN LISTS folders)
  cmake_path(GET folder FILENAME name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${name}_tests ${sources})
  target_link_libraries(${name}_tests PRIVATE test_support)
  add_dependencies(${name}_tests erp-bridge)
  gtest_discover_tests(${name}_tests TEST_PREFIX "${name}." DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES
                       DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 300)
endforeach()

add_subdirectory(fuzz)

file(GLOB end_to_end CONFIGURE_DEPENDS e2e/*.test.mjs)
foreach(file IN LISTS end_to_end)
  cmake_path(GET file STEM name)
  add_test(NAME e2e.${name} COMMAND node --test ${file})
  set_tests_properties(e2e.${name} PROPERTIES TIMEOUT 300
                       ENVIRONMENT ERP_BRIDGE=$<TARGET_FILE:erp-bridge>)
endforeach()
