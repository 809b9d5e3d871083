find_package(Threads REQUIRED)
find_package(OpenSSL 3 REQUIRED)
find_package(fmt REQUIRED)
find_package(spdlog REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(yaml-cpp REQUIRED)
find_package(CLI11 REQUIRED)
find_package(SQLite3 REQUIRED)
find_library(UTF8PROC utf8proc REQUIRED)

# cpp-httplib. Older releases, Debian 12's among them, ignore the body limit for chunked
# requests and run the body of a refused request as the next one.
set(httplib_minimum 0.43.2)

function(httplib_is_new_enough result folder)
  file(STRINGS "${folder}/httplib.h" line REGEX "define CPPHTTPLIB_VERSION \"")
  string(REGEX MATCH "[0-9]+(\\.[0-9]+)+" version "${line}")
  if(NOT version OR version VERSION_LESS httplib_minimum)
    set(${result} FALSE PARENT_SCOPE)
  endif()
endfunction()

macro(find_httplib)
  find_path(HTTPLIB_INCLUDE_DIR httplib.h VALIDATOR httplib_is_new_enough
            PATHS ${PROJECT_SOURCE_DIR}/.deps/httplib/include)
endmacro()

find_httplib()
find_program(CONDA NAMES micromamba mamba conda)
if(NOT HTTPLIB_INCLUDE_DIR AND CONDA)
  # Without --no-deps its OpenSSL headers would shadow the system's.
  execute_process(COMMAND ${CONDA} create --yes --quiet --no-deps --override-channels -c conda-forge
                          -p ${PROJECT_SOURCE_DIR}/.deps/httplib cpp-httplib=${httplib_minimum})
  find_httplib()
endif()
if(NOT HTTPLIB_INCLUDE_DIR)
  include(FetchContent)
  FetchContent_Declare(httplib
    GIT_REPOSITORY https://github.com/yhirose/cpp-httplib.git
    GIT_TAG b8fe69e4e892ec394ca8de27ab2fe219008690b6 # v0.53.1
    SOURCE_SUBDIR header-only) # no such folder, so its own build is not loaded
  FetchContent_MakeAvailable(httplib)
  set(HTTPLIB_INCLUDE_DIR ${httplib_SOURCE_DIR})
endif()

add_library(httplib_header INTERFACE)
target_include_directories(httplib_header SYSTEM INTERFACE ${HTTPLIB_INCLUDE_DIR})
target_compile_definitions(httplib_header INTERFACE CPPHTTPLIB_OPENSSL_SUPPORT
                                                    CPPHTTPLIB_LISTEN_BACKLOG=1024)
target_link_libraries(httplib_header INTERFACE OpenSSL::SSL OpenSSL::Crypto Threads::Threads)
