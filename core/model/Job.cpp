#include "core/model/Job.h"

#include "core/base/Wording.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace warpglass {

std::string launchText(const Job &job, LaunchId launch)
{
    const auto repeatsIt = [launch](const JobRepeat &repeat) {
        return repeat.rounds > 1 && launch.index >= repeat.firstLaunch
               && launch.index - repeat.firstLaunch < repeat.launchCount;
    };
    std::vector<std::string> parts;
    if (job.launches.size() > 1) {
        parts.push_back(fmt::format("launch {}", launch.index + 1));
    }
    if (std::ranges::any_of(job.repeats, repeatsIt)) {
        parts.push_back("round " + groupedText(launch.round + 1));
    }
    if (launch.child != 0) {
        parts.push_back("child grid " + groupedText(launch.child));
    }
    return fmt::format("{}", fmt::join(parts, ", "));
}

std::string placedMessage(const Finding &finding, const Job &job)
{
    return placedMessage(finding, finding.launch ? launchText(job, *finding.launch) : "");
}

std::string placedMessage(const Finding &finding, const std::string &launch)
{
    std::vector<std::string> parts{finding.location ? toText(finding.location) : "", launch};
    std::erase(parts, "");
    return parts.empty() ? finding.message
                         : capitalised(fmt::format("{}: {}", fmt::join(parts, ", "), finding.message));
}

JobCursor::JobCursor(const Job &job)
    : m_job(job)
    , m_places(job.buffers.size())
{
    std::iota(m_places.begin(), m_places.end(), 0);
}

const JobLaunch *JobCursor::next()
{
    const JobRepeat *repeat = m_repeat < m_job.repeats.size() ? &m_job.repeats[m_repeat] : nullptr;
    if (repeat && m_launch == std::size_t{repeat->firstLaunch} + repeat->launchCount) {
        for (const BufferSwap &swap : repeat->swaps) {
            std::swap(m_places.at(static_cast<std::size_t>(swap.first)),
                      m_places.at(static_cast<std::size_t>(swap.second)));
        }
        if (++m_round < repeat->rounds) {
            m_launch = repeat->firstLaunch;
        } else {
            m_round = 0;
            ++m_repeat;
        }
    }
    if (m_launch >= m_job.launches.size()) {
        return nullptr;
    }
    m_current = {static_cast<std::uint32_t>(m_launch), m_round};
    return &m_job.launches[m_launch++];
}

} // namespace warpglass
