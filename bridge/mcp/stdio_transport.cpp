#include "bridge/mcp/stdio_transport.h"

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <thread>

#include "backends/common/text.h"
#include "bridge/mcp/line_channel.h"

namespace erp_bridge::mcp {
namespace {

// The requests that can still be cancelled, by id. Thread safe.
class OpenRequests {
 public:
  using Handle = std::multimap<std::string, std::stop_source>::iterator;

  Handle add(const std::string& id) {
    const std::lock_guard lock(mutex_);
    const auto request = open_.emplace(id, std::stop_source());
    if (closing_) request->second.request_stop();
    return request;
  }

  void remove(Handle request) {
    const std::lock_guard lock(mutex_);
    open_.erase(request);
    if (closing_) removed_.notify_all();
  }

  void cancel(const std::string& id) {
    const std::lock_guard lock(mutex_);
    const auto [first, last] = open_.equal_range(id);
    std::for_each(first, last, [](auto& request) { request.second.request_stop(); });
  }

  void cancel_all_and_wait() {
    std::unique_lock lock(mutex_);
    closing_ = true;
    for (auto& [id, stop] : open_) stop.request_stop();
    removed_.wait(lock, [&] { return open_.empty(); });
  }

 private:
  std::mutex mutex_;
  std::condition_variable removed_;
  bool closing_ = false;
  std::multimap<std::string, std::stop_source> open_;
};

struct Job {
  Message message;                            // without its notifications
  std::vector<OpenRequests::Handle> handles;  // one per request
  size_t bytes = 0;
};

// Threads take turns to read. The one that reads a call passes the reading on and runs the call
// itself, so an answer never waits for another thread to wake. Even waking one costs a fifth of a
// quick call, so while calls follow each other, a lookout takes over only from a slow one.
class StdioServer {
 public:
  StdioServer(const Dispatcher& dispatcher, const Caller& caller, StdioOptions options)
      : dispatcher_(dispatcher),
        caller_(caller),
        options_(std::move(options)),
        writer_(options_.output),
        reader_(options_.input, kMaxMessageBytes) {}

  void serve() {
    const std::stop_callback on_interrupt(options_.interrupt, [&] { open_.cancel_all_and_wait(); });
    work();
    // Input has ended, so no thread is added any more.
    for (std::thread& thread : threads_) thread.join();
  }

 private:
  void work() {
    std::unique_lock lock(mutex_);
    while (true) {
      std::optional<Job> job;
      if (!reading_ && !input_ended_) {
        job = read_until_own_job(lock);
      } else if (!waiting_.empty() && running_ < options_.max_running) {
        job = take_waiting();
      } else if (input_ended_) {
        return;
      } else {
        ++idle_;
        if (!look_out(lock)) work_to_do_.wait(lock);
        --idle_;
      }
      if (!job) continue;
      ++running_;
      lock.unlock();
      run(*job);
      job.reset();
      lock.lock();
      --running_;
    }
  }

  // False if there is a lookout already, or once the calls have stopped coming.
  bool look_out(std::unique_lock<std::mutex>& lock) {
    constexpr std::chrono::milliseconds kRound(1);
    constexpr int kQuietRounds = 50;
    if (std::exchange(has_lookout_, true)) return false;
    bool is_needed = false;
    for (int quiet = 0; !is_needed && quiet < kQuietRounds;) {
      const size_t passed_before = times_passed_on_;
      work_to_do_.wait_for(lock, kRound);
      quiet = times_passed_on_ == passed_before ? quiet + 1 : 0;
      is_needed = input_ended_ || (quiet > 0 && !reading_);
    }
    has_lookout_ = false;
    return is_needed;
  }

  std::optional<Job> read_until_own_job(std::unique_lock<std::mutex>& lock) {
    reading_ = true;
    while (true) {
      lock.unlock();
      std::optional<Job> job = read_next_job();
      lock.lock();
      if (!job) {
        input_ended_ = true;
        work_to_do_.notify_all();
        return std::nullopt;
      }
      room_to_wait_.wait(lock, [&] { return waiting_bytes_ <= options_.max_waiting_bytes; });
      if (waiting_.empty() && running_ < options_.max_running) {
        pass_reading_on();
        return job;
      }
      waiting_bytes_ += job->bytes;
      waiting_.push_back(std::move(*job));
    }
  }

  void pass_reading_on() {
    reading_ = false;
    ++times_passed_on_;
    if (has_lookout_) return;
    if (idle_ > 0) {
      work_to_do_.notify_one();
    } else {
      threads_.emplace_back([this] { work(); });
    }
  }

  Job take_waiting() {
    Job job = std::move(waiting_.front());
    waiting_.pop_front();
    waiting_bytes_ -= job.bytes;
    room_to_wait_.notify_one();
    return job;
  }

  // Answers on the spot whatever cannot block. Empty at the end of input.
  std::optional<Job> read_next_job() {
    while (const auto line = reader_.next()) {
      if (!line->too_long && trim(line->text).empty()) continue;
      Job job{line->too_long ? oversized_message(line->text) : parse_message(line->text, settled_)};
      job.bytes = line->text.size();
      for (const Request& request : job.message.requests) {
        if (request.is_handshake()) settled_ = request.revision;
        if (!request.is_notification()) {
          job.handles.push_back(open_.add(request.id));
        } else if (const auto id = cancelled_id(request)) {
          open_.cancel(*id);
        }
      }
      std::erase_if(job.message.requests, std::mem_fn(&Request::is_notification));
      if (std::ranges::any_of(job.message.requests, Dispatcher::may_block)) return job;
      run(job);
    }
    return std::nullopt;
  }

  void run(const Job& job) {
    std::vector<std::string> batch;
    for (size_t i = 0; i < job.handles.size(); ++i) {
      const std::stop_token stop = job.handles[i]->second.get_token();
      Reply reply = dispatcher_.answer(job.message.requests[i], caller_, stop);
      open_.remove(job.handles[i]);
      if (stop.stop_requested()) continue;
      if (!reply.notification.empty()) writer_.write(std::move(reply.notification));
      if (job.message.is_batch) {
        batch.push_back(std::move(reply.response));
      } else {
        writer_.write(std::move(reply.response));
      }
    }
    if (!batch.empty()) writer_.write("[" + join(batch, ",") + "]");
  }

  const Dispatcher& dispatcher_;
  const Caller& caller_;
  const StdioOptions options_;
  OpenRequests open_;
  LineWriter writer_;

  // These belong to the thread that is reading.
  LineReader reader_;
  std::optional<Revision> settled_;

  std::mutex mutex_;  // guards the rest
  std::condition_variable work_to_do_;
  std::condition_variable room_to_wait_;
  std::vector<std::thread> threads_;
  std::deque<Job> waiting_;
  size_t waiting_bytes_ = 0;
  size_t running_ = 0;
  size_t idle_ = 0;
  size_t times_passed_on_ = 0;
  bool has_lookout_ = false;
  bool reading_ = false;
  bool input_ended_ = false;
};

}  // namespace

void serve_stdio(const Dispatcher& dispatcher, const Caller& caller, StdioOptions options) {
  StdioServer(dispatcher, caller, std::move(options)).serve();
}

}  // namespace erp_bridge::mcp
