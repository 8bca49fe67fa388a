#pragma once

#include "core/debug/Debugger.h"
#include "core/worker/StagedJob.h"
#include "tests/support/Suite.h"

namespace warpglass::test {

using moves::Direction;
using moves::StepKind;
using moves::StepScope;

/// A debugger on a kernel that the real NVRTC has compiled. It stands at the first line, and throws if
/// anything fails, which fails the test.
class DebugRig
{
public:
    /// `launch` is the body of an experiment's first `[[launch]]` table.
    DebugRig(const std::string &source, const std::string &launch, debug::CheckpointLimits limits = {});

    Result<DebugView> tryTo(Move move, const std::stop_token &halt = {});
    const DebugView &make(Move move);
    const DebugView &step(StepKind stride = StepKind::Over, Direction direction = Direction::Forward,
                          StepScope party = StepScope::Warp);
    const DebugView &view() const { return m_view; }
    const debug::SteppedJob &steppedJob() const { return m_debugger->steppedJob(); }

    /// The lines at which that many steps stop, apart by spaces.
    std::string linesOfSteps(int count, StepKind stride = StepKind::Over,
                             Direction direction = Direction::Forward);

    /// A variable in the first lanes, apart by spaces: "?" where it is not available, and "-" out of scope.
    std::string values(const std::string &path, std::size_t lanes = 32) const;

    /// For each of the first lanes or warps its line, after ">" if it runs and "|" at a barrier. "." has
    /// finished.
    static std::string states(const std::vector<LaneView> &all, std::size_t count = 32);

    /// "inner:3 kernel:9"
    std::string calls() const;

    /// The elements of a buffer or a shared array, apart by spaces.
    std::string memory(const std::string &name) const;

    /// What each move is sent with.
    DebugCommand settings;

private:
    std::vector<worker::HostBuffer> m_buffers;
    std::optional<worker::StagedJob> m_job;
    std::unique_ptr<debug::Debugger> m_debugger;
    DebugView m_view;
};

/// The texts of `value(0)` to `value(count - 1)`, apart by spaces.
std::string sequenceOf(int count, const std::function<int(int)> &value);

/// A tiled product of two n × n matrices, with tiles of 8 × 8 and so two warps to a block.
extern const std::string tiledProduct;
std::string tiledProductLaunch(int n);

} // namespace warpglass::test
