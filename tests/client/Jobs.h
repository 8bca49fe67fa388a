#pragma once

#include "core/client/Client.h"

namespace warpglass::test {

/// What the kernel of jobFor() does after it has added one to each element.
enum class Ending { Return, Fault, Spin };

Buffer bufferOf(const std::vector<int> &values);
std::vector<int> valuesOf(const Buffer &buffer);

/// A job that adds one to each element of `data`. A kernel that spins gives up after some ten seconds on a
/// GPU.
Result<Job> jobFor(client::Client &client, const DeviceId &device, const Buffer &data, Ending ending);

} // namespace warpglass::test
