get_property(backends GLOBAL PROPERTY ERP_BRIDGE_LIBRARIES)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS */*.cpp)
add_library(bridge STATIC ${sources})
target_link_libraries(bridge PUBLIC ${backends} OpenSSL::SSL OpenSSL::Crypto PRIVATE httplib_header yaml-cpp CLI11::CLI11)

configure_file(version.h.in ${PROJECT_BINARY_DIR}/generated/bridge/version.h @ONLY)
target_include_directories(bridge PUBLIC ${PROJECT_BINARY_DIR}/generated)

add_executable(erp-bridge main.cpp)
target_link_libraries(erp-bridge PRIVATE bridge)
set_target_properties(erp-bridge PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
