cmake_minimum_required(VERSION 3.25)
project(erp-bridge VERSION 0.1.0 LANGUAGES CXX)

option(ERP_BRIDGE_TESTS "Build the tests" OFF)

include(cmake/Toolchain.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Embed.cmake)

# One library per folder, from every source file in it and below it.
function(erp_bridge_library name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(${name} ${ARGN})
  set_property(GLOBAL APPEND PROPERTY ERP_BRIDGE_LIBRARIES ${name})
endfunction()

file(GLOB backend_lists CONFIGURE_DEPENDS backends/*/CMakeLists.txt)
foreach(list IN LISTS backend_lists)
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
add_subdirectory(bridge)
include(cmake/Package.cmake)

if(ERP_BRIDGE_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
