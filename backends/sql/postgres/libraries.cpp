#include "backends/sql/postgres/libraries.h"

#include <dlfcn.h>

#include "backends/common/error.h"

namespace erp_bridge::sql::pg {

SharedLibrary::SharedLibrary(const char* file, const char* package)
    : handle_(::dlopen(file, RTLD_LAZY | RTLD_LOCAL)) {
  if (handle_ == nullptr) throw Error("PostgreSQL needs {}: install {}.", ::dlerror(), package);
}

void* SharedLibrary::symbol(const char* name) const {
  void* found = ::dlsym(handle_, name);
  if (found == nullptr)
    throw Error("A PostgreSQL library lacks {}: install version 14 or later.", name);
  return found;
}

const ClientLibrary& libpq() {
  static const ClientLibrary library("libpq.so.5", "libpq5");
  return library;
}

const ParserLibrary& parser() {
  static const ParserLibrary library(PG_QUERY_LIBRARY, "libpg-query");
  return library;
}

}  // namespace erp_bridge::sql::pg
