#pragma once

// The two calls of a tool that changes the ERP: a preview, then its confirmation.

#include "backends/common/text.h"
#include "backends/erp/changes.h"
#include "backends/erp/stale_mirror.h"
#include "backends/state/confirmations.h"
#include "bridge/tools/erp_tools.h"
#include "bridge/tools/tool.h"
#include "bridge/tools/write_result.h"

namespace erp_bridge {

struct Writer {
  ErpSource erp;
  std::string company;  // which ERP, and which company in it
  state::Confirmations confirmations;
};

template <class Change>
struct Confirmable : Change {
  std::optional<std::string> confirmation;

  static void fields(auto&& field) {
    Change::fields(field);
    field("confirmation", &Confirmable::confirmation,
          "Leave it out at first. Then the preview's, once the user has agreed to that.",
          {.max = 200});
  }
};

// One call of a write tool, which is either the preview or the confirmation.
class Write {
 public:
  Write(Writer& writer, const Context& context, std::string_view tool, std::string_view arguments,
        const std::optional<std::string>& confirmation)
      : writer_(writer), deadline_(context.deadline), token_(trim(confirmation.value_or(""))) {
    JsonWriter request;
    request.string(context.caller.name).string(tool).string(writer.company).raw(arguments);
    request_ = request.take();
    if (is_confirmed()) writer.confirmations.check(token_, request_);
  }

  bool is_confirmed() const { return !token_.empty(); }

  template <class Preview>
  Unconfirmed<Preview> offer(Preview preview, std::string_view plan) const {
    return {std::move(preview), writer_.confirmations.issue(request_, plan),
            fmt::format("Nothing has changed. Show the user this preview. Only if they agree, call "
                        "again within {} minutes with the same arguments and this confirmation.",
                        state::kConfirmationLifetime.count())};
  }

  // `how_to_check` completes "To check, wait a minute and …".
  auto send(std::string_view plan, std::string_view how_to_check, auto&& write) const {
    deadline_.check("The ERP");
    writer_.confirmations.spend(token_, request_, plan);
    try {
      auto saved = write();
      erp::mark_stale(*writer_.erp.mirror);
      return saved;
    } catch (const Refusal& refusal) {
      throw Refusal("{} Nothing was changed; another try needs a new preview.", refusal.what());
    } catch (const erp::ChangeNotRead&) {
      erp::mark_stale(*writer_.erp.mirror);
      throw;
    } catch (const Error& error) {
      erp::mark_stale(*writer_.erp.mirror);
      throw Error(
          "The outcome is unknown: the ERP may or may not have made the change, and may still be "
          "working on it. Do not repeat the call. To check, wait a minute and {}. Cause: {}.",
          how_to_check, erp::cause_of(error));
    }
  }

 private:
  Writer& writer_;
  const Deadline& deadline_;
  std::string token_;
  std::string request_;
};

}  // namespace erp_bridge
