// The studio over HTTP: its page, and `POST /api/REQUEST` for each request of a Session.
//
// An answer is one line of JSON and then any bytes that go with it. It holds "error" if the request was refused.
#pragma once

#include <functional>

#include "pica200/studio/session.h"

namespace pica200::studio {

/// Listens on 127.0.0.1 until the process ends; port 0 takes a free one. `on_listening` gets the page's address, with
/// the token that every request must carry in the header X-Token.
void serve(Session& session, int port, const std::function<void(const std::string&)>& on_listening);

}  // namespace pica200::studio
