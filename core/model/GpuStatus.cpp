#include "core/model/GpuStatus.h"

namespace warpglass {

namespace {

std::pair<std::string_view, std::string_view> wordAndTextOf(Throttle reason)
{
    switch (reason) {
    case Throttle::Power:
        return {"power", "its power limit"};
    case Throttle::Heat:
        return {"heat", "heat"};
    case Throttle::Hardware:
        return {"hardware", "a hardware brake"};
    case Throttle::Setting:
        break;
    }
    return {"setting", "a clock setting"};
}

} // namespace

std::string_view throttleWord(Throttle reason)
{
    return wordAndTextOf(reason).first;
}

std::string_view throttleText(Throttle reason)
{
    return wordAndTextOf(reason).second;
}

} // namespace warpglass
