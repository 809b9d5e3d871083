#include "backends/common/currency.h"

namespace erp_bridge {

int currency_digits(std::string_view code) {
  const auto among = [&](std::string_view codes) {
    return code.size() == 3 && codes.find(code) != std::string_view::npos;
  };
  if (among("BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX UYI VND VUV XAF XOF XPF")) return 0;
  if (among("BHD IQD JOD KWD LYD OMR TND")) return 3;
  if (among("CLF UYW")) return 4;
  return 2;
}

}  // namespace erp_bridge
