set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

# Designated initialisers leave members out on purpose, and g++ 12 reports a false
# overlap (bug 105329) for "text" + std::string.
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow=local -Wconversion -Werror
                    -Wno-missing-field-initializers -Wno-restrict -fstack-protector-strong)
add_link_options(LINKER:--as-needed)

set(ERP_BRIDGE_SANITIZERS "" CACHE STRING "The value for -fsanitize=")
if(ERP_BRIDGE_SANITIZERS)
  add_compile_options(-g1 -fsanitize=${ERP_BRIDGE_SANITIZERS} -fno-sanitize-recover=all
                      -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${ERP_BRIDGE_SANITIZERS})
endif()

find_program(CCACHE ccache)
if(CCACHE)
  # With relative paths, all checkouts share one cache.
  set(CMAKE_CXX_COMPILER_LAUNCHER ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR}
                                  CCACHE_NOHASHDIR=1 ${CCACHE})
endif()

find_program(MOLD mold)
if(MOLD)
  add_link_options(-fuse-ld=mold)
endif()
