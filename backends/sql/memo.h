#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>

namespace erp_bridge::sql {

// What was worked out from recent SQL texts. When it is full it starts again. Thread safe.
template <class Value>
class Memo {
 public:
  explicit Memo(size_t capacity) : capacity_(capacity) {}

  // `make` runs outside the lock, and nothing is kept if it throws.
  std::shared_ptr<Value> find_or_make(const std::string& sql, const auto& make) {
    std::unique_lock lock(mutex_);
    if (const auto known = values_.find(sql); known != values_.end()) return known->second;
    lock.unlock();
    std::shared_ptr<Value> value(new Value(make()));  // it need not be movable
    lock.lock();
    if (values_.size() >= capacity_) values_.clear();
    return values_.try_emplace(sql, std::move(value)).first->second;
  }

  void clear() {
    const std::lock_guard lock(mutex_);
    values_.clear();
  }

 private:
  const size_t capacity_;
  std::mutex mutex_;
  std::unordered_map<std::string, std::shared_ptr<Value>> values_;  // guarded by mutex_
};

}  // namespace erp_bridge::sql
