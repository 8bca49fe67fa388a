#pragma once

#include "core/model/Launch.h"
#include "core/ptx/Program.h"

#include <map>
#include <memory>

/// Launches from kernels. No thread can wait for one, so each grid runs to its end first. Then come its
/// children in the order of their launches, each with all of its own, and last those of its tail stream.
namespace warpglass::sim {

class LaunchState;

/// Where a kernel's launch stands among the work of its parent.
struct ChildPlace
{
    enum class Stream : std::uint8_t {
        OfBlock,       ///< The default stream, of which each block has its own. `number` is the block's.
        Created,       ///< `number` is the handle.
        FireAndForget, ///< Nothing but the tail follows it.
        Tail,
    };

    Stream stream = Stream::OfBlock;
    std::uint64_t number = 0;
    std::uint32_t index = 0;   ///< How many the parent had launched before.
    bool followsEvent = false; ///< The parent had made a stream wait for an event before.
    ptx::LineId line = ptx::LineId::None;
};

struct ChildLaunch
{
    std::uint32_t function = 0; ///< Into Program::functions.
    LaunchShape shape;
    std::vector<std::vector<std::byte>> arguments;
    ChildPlace place;
};

/// What the device runtime keeps for one grid.
struct DeviceRuntimeState
{
    std::map<std::uint64_t, ChildLaunch> unlaunched; ///< By the address of the buffer for their arguments.
    std::vector<ChildLaunch> launches;
    std::uint32_t tailLaunches = 0;
    std::map<ThreadId, std::uint32_t> lastErrors;
    std::uint64_t handles = 0; ///< Of streams and events.
    bool hasWaitedForEvent = false;
};

/// The way from a child grid up to one that followed all earlier work.
struct GridOrigin
{
    std::shared_ptr<const GridOrigin> parent; ///< Null for a child of the latter.
    ChildPlace place;
    std::uint32_t depth = 1;
};

/// The child grids that are yet to run.
class ChildQueue
{
public:
    struct Entry
    {
        KernelCall call;
        std::shared_ptr<const GridOrigin> origin; ///< Null if it follows all earlier work.
    };

    /// Takes the launches of a grid that has run to its end.
    void addChildrenOf(const LaunchState &parent);

    std::optional<Entry> takeNext();

private:
    std::vector<Entry> m_entries;  ///< The last is the next.
    std::uint32_t m_lastChild = 0; ///< The LaunchId::child of the grid that ran last.
};

} // namespace warpglass::sim
