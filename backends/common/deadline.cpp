#include "backends/common/deadline.h"

#include <condition_variable>
#include <mutex>

#include "backends/common/error.h"

namespace erp_bridge {

using std::chrono::milliseconds;

Deadline::Deadline(Timeout timeout, std::stop_token stop)
    : timeout_(timeout),
      stop_(std::move(stop)),
      end_(Clock::now() +
           std::chrono::ceil<Clock::duration>(std::chrono::duration<double>(timeout.seconds))) {}

milliseconds Deadline::remaining() const {
  return std::max(std::chrono::ceil<milliseconds>(end_ - Clock::now()), milliseconds(0));
}

void Deadline::check(std::string_view awaited) const {
  if (cancelled()) throw Error("The call was cancelled.");
  if (!over()) return;
  throw Error("{} did not answer within {} s, so the call timed out; ask for less{}{}.", awaited,
              timeout_.seconds, timeout_.setting.empty() ? "" : ", or raise ", timeout_.setting);
}

void Deadline::sleep(milliseconds duration) const {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop_, std::min(duration, remaining()),
                                         [] { return false; });
}

}  // namespace erp_bridge
