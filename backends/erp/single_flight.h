#pragma once

#include <condition_variable>
#include <exception>
#include <memory>
#include <mutex>
#include <optional>

#include "backends/common/deadline.h"
#include "backends/common/error.h"

namespace erp_bridge::erp {

// The ERP turned a login down. Trying again would count towards a lock-out, so the same error is
// given without asking: for `hold`, or until the program is restarted.
class LoginRefused : public Error {
 public:
  explicit LoginRefused(const std::string& message,
                        std::optional<std::chrono::seconds> duration = std::nullopt)
      : Error("{}", message), hold(duration) {}

  std::optional<std::chrono::seconds> hold;
};

// A value that takes requests to make, such as a login. One caller makes it while the others wait,
// each no longer than its own deadline. A failure is not remembered, except for LoginRefused.
template <class T>
class SingleFlight {
 public:
  // `make` returns a pointer to T.
  std::shared_ptr<T> get(const Deadline& deadline, auto&& make) {
    std::unique_lock lock(mutex_);
    while (making_) {
      deadline.check("The ERP");
      made_.wait_for(lock, deadline.stop_token(), deadline.remaining(), [&] { return !making_; });
    }
    if (value_) return value_;
    if (Deadline::Clock::now() < refused_until_) throw LoginRefused(refusal_);

    making_ = true;
    lock.unlock();
    std::shared_ptr<T> made;
    std::exception_ptr failure;
    try {
      made = make();
    } catch (const LoginRefused& refusal) {
      remember(refusal);
      failure = std::current_exception();
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    making_ = false;
    value_ = made;
    made_.notify_all();
    if (failure) std::rethrow_exception(failure);
    return made;
  }

  // Does nothing if another caller has already replaced `stale`.
  void discard(const T* stale) {
    const std::lock_guard lock(mutex_);
    if (value_.get() == stale) value_.reset();
  }

 private:
  void remember(const LoginRefused& refusal) {
    const std::lock_guard lock(mutex_);
    refusal_ = refusal.what();
    refused_until_ =
        refusal.hold ? Deadline::Clock::now() + *refusal.hold : Deadline::Clock::time_point::max();
  }

  std::mutex mutex_;  // guards all below
  std::condition_variable_any made_;
  bool making_ = false;
  std::shared_ptr<T> value_;
  std::string refusal_;
  Deadline::Clock::time_point refused_until_ = Deadline::Clock::time_point::min();
};

// The ERP no longer accepts a login that worked.
class LoginExpired : public Error {
 public:
  LoginExpired()
      : Error(
            "The ERP accepts the login but then refuses its calls; check that the account is "
            "active, and that no proxy drops the Authorization header.") {}
};

// Runs `work` with the current login. If that has expired, logs in again, once.
template <class Login>
auto with_login(SingleFlight<Login>& logins, const Deadline& deadline, auto&& log_in, auto&& work) {
  const auto login = logins.get(deadline, log_in);
  try {
    return work(*login);
  } catch (const LoginExpired&) {
    logins.discard(login.get());
  }
  return work(*logins.get(deadline, log_in));
}

}  // namespace erp_bridge::erp
