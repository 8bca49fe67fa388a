#pragma once

#include "core/protocol/Messages.h"

namespace warpglass::client {

/// Refuses a reply from another computer that the rest of the program could not safely use, and takes out
/// of its texts what would steer a terminal. A kernel's own output stays as it is.
Result<> validate(protocol::Reply &reply);

/// The text with a question mark for each control character other than a tab or a line's end.
std::string withoutControls(std::string text);

} // namespace warpglass::client
