#include "core/worker/ExamineDriver.h"

#include "core/platform/DynamicLibrary.h"
#include "core/protocol/ExamineMessages.h"
#include "core/worker/Server.h"

namespace warpglass::worker {
namespace {

Result<protocol::DriverFacts> examineDriver(protocol::ExamineDriver /*question*/,
                                            const std::stop_token & /*halt*/)
{
    protocol::DriverFacts facts{.system = platform::examineSystem()};
    if (const char *visible = std::getenv("CUDA_VISIBLE_DEVICES")) {
        facts.visibleDevices = visible;
    }
    const auto driver = platform::DynamicLibrary::open(platform::cudaDriverLibrary, ErrorCode::NoDevice);
    if (int (*init)(unsigned flags) = nullptr; driver && driver->resolve("cuInit", init)) {
        facts.library = driver->path();
        facts.initStatus = static_cast<protocol::InitStatus>(init(0));
    }
    return facts;
}

} // namespace

void serveDriverFacts(Server &server)
{
    server.answer<protocol::ExamineDriver>(examineDriver);
}

} // namespace warpglass::worker
