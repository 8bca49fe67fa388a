#include "core/worker/Execution.h"

#include "core/base/Containers.h"

#include <algorithm>
#include <cstring>
#include <ranges>
#include <set>

namespace warpglass::worker {
namespace {

void append(JobOutcome &total, LaunchId launch, LaunchOutcome next, std::size_t maxOutputBytes)
{
    const std::size_t room = maxOutputBytes - total.output.size();
    total.outputCut = total.outputCut || next.outputCut || next.output.size() > room;
    total.output.append(next.output, 0, room);
    total.milliseconds += next.milliseconds;
    total.end = next.end;
    total.running = std::move(next.running);
    appendTo(total.findings, std::move(next.findings));

    total.launches.resize(std::max<std::size_t>(total.launches.size(), launch.index + 1));
    LaunchRecord &record = total.launches[launch.index];
    ++record.rounds;
    record.end = next.end;
    record.milliseconds += next.milliseconds;
}

} // namespace

Execution::Execution(Device &device, const Job &job, std::span<const HostBuffer> buffers)
    : m_device(device)
    , m_job(job)
    , m_buffers(buffers)
    , m_cursor(job)
{}

Result<> Execution::load()
{
    auto module = m_device.load(m_job.image);
    WARPGLASS_TRY(module);
    m_module = std::move(*module);
    for (std::size_t index = 0; index < m_buffers.size(); ++index) {
        auto allocation = place(index);
        WARPGLASS_TRY(allocation);
        m_allocations.push_back(std::move(*allocation));
    }
    for (const JobLaunch &launch : m_job.launches) {
        for (const JobArgument &argument : launch.arguments) {
            WARPGLASS_TRY(argument.view ? createViews(argument) : Result<>());
        }
    }
    return {};
}

/// One for each memory that swaps may give the argument's buffer.
Result<> Execution::createViews(const JobArgument &argument)
{
    std::set reached{argument.pointers.at(0).buffer};
    for (std::size_t known = 0; std::exchange(known, reached.size()) != reached.size();) {
        for (const BufferSwap &swap :
             m_job.repeats | std::views::transform(&JobRepeat::swaps) | std::views::join) {
            if (reached.contains(swap.first) || reached.contains(swap.second)) {
                reached.insert({swap.first, swap.second});
            }
        }
    }
    for (const BufferIndex buffer : reached) {
        const auto place = static_cast<std::size_t>(buffer);
        auto view = m_device.createView(*argument.view, *m_allocations.at(place));
        WARPGLASS_TRY(view);
        m_views[{&argument, place}] = std::move(*view);
    }
    return {};
}

DeviceView &Execution::viewOf(const JobArgument &argument) const
{
    return *m_views.at({&argument, m_cursor->placeOf(argument.pointers.front().buffer)});
}

Result<> Execution::forEachView(const JobLaunch &launch, Result<> (DeviceView::*act)()) const
{
    for (const JobArgument &argument : launch.arguments) {
        WARPGLASS_TRY(argument.view ? (viewOf(argument).*act)() : Result<>());
    }
    return {};
}

Result<JobOutcome> Execution::launchAll(const Launch &launch, std::size_t maxOutputBytes,
                                        const std::stop_token &halt)
{
    JobOutcome total;
    while (total.end == LaunchEnd::Finished) {
        const std::optional<KernelCall> call = nextCall();
        if (!call) {
            break;
        }
        if (halt.stop_requested()) {
            total.end = LaunchEnd::Halted;
            break;
        }
        const JobLaunch &current = m_job.launches[call->id.index];
        WARPGLASS_TRY(forEachView(current, &DeviceView::refresh));
        auto outcome = launch(*call);
        WARPGLASS_TRY(outcome);
        if (outcome->end == LaunchEnd::Finished) {
            WARPGLASS_TRY(forEachView(current, &DeviceView::writeBack));
        }
        append(total, call->id, std::move(*outcome), maxOutputBytes);
    }
    return total;
}

std::optional<KernelCall> Execution::nextCall()
{
    const JobLaunch *launch = m_cursor->next();
    return launch != nullptr ? std::optional(callFor(*launch)) : std::nullopt;
}

Result<> Execution::rewind()
{
    m_cursor.emplace(m_job);
    for (std::size_t index = 0; index < m_buffers.size(); ++index) {
        WARPGLASS_TRY(upload(index));
    }
    for (const auto &[key, view] : m_views) {
        WARPGLASS_TRY(view->refresh());
    }
    return {};
}

Allocation &Execution::allocationOf(BufferIndex index) const
{
    return *m_allocations.at(m_cursor->placeOf(index));
}

Result<> Execution::collectResults()
{
    for (std::size_t index = 0; index < m_buffers.size(); ++index) {
        m_buffers[index].result->populate();
        WARPGLASS_TRY(m_allocations[index]->read(m_buffers[index].result->bytes()));
    }
    return {};
}

std::vector<std::uint32_t> Execution::places() const
{
    std::vector<std::uint32_t> places(m_buffers.size());
    for (std::uint32_t index = 0; index < places.size(); ++index) {
        places[index] = static_cast<std::uint32_t>(m_cursor->placeOf(BufferIndex{index}));
    }
    return places;
}

Result<std::unique_ptr<Allocation>> Execution::place(std::size_t index)
{
    const JobBuffer &buffer = m_job.buffers[index];
    const std::span<std::byte> result = m_buffers[index].result->bytes();
    if (buffer.variableSymbol.empty()) {
        return m_device.allocate({.bytes = result.size(),
                                  .name = buffer.input.name,
                                  .elementBytes = std::max<std::size_t>(buffer.input.element.size, 1),
                                  .hostStorage = result});
    }
    auto variable = m_module->variable(buffer.variableSymbol);
    if (variable && (*variable)->size() < result.size()) {
        return fail(ErrorCode::BadArgument,
                    "The value for " + buffer.input.name + " is larger than the variable.");
    }
    return variable;
}

Result<> Execution::upload(std::size_t index)
{
    const JobBuffer &buffer = m_job.buffers[index];
    const std::span<const std::byte> input = m_buffers[index].input->bytes();
    if (buffer.keepsInitialValue) {
        return {};
    }
    m_buffers[index].input->populate();
    if (m_job.device.isSimulator()) {
        m_buffers[index].result->populate(); // It computes there.
    }
    if (buffer.pointers.empty()) {
        return m_allocations[index]->write(input);
    }
    // The input is read-only, so the result's memory holds the copy that gets the addresses.
    const std::span<std::byte> staging = m_buffers[index].result->bytes();
    std::ranges::copy(input, staging.begin());
    fillPointers(staging, buffer.pointers);
    return m_allocations[index]->write(staging);
}

void Execution::fillPointers(std::span<std::byte> bytes, std::span<const PointerSlot> pointers) const
{
    for (const PointerSlot &slot : pointers) {
        const DeviceAddress start = allocationOf(slot.buffer).address();
        const std::uint64_t address = static_cast<std::uint64_t>(start) + slot.offset;
        std::memcpy(bytes.subspan(slot.at, sizeof address).data(), &address, sizeof address);
    }
}

KernelCall Execution::callFor(const JobLaunch &launch) const
{
    KernelCall call{.symbol = launch.symbol,
                    .shape = launch.shape,
                    .cooperative = launch.cooperative,
                    .hostThreads = m_job.hostThreads,
                    .device = m_job.device,
                    .id = m_cursor->current()};
    for (const JobArgument &argument : launch.arguments) {
        if (argument.view) {
            call.arguments.push_back(viewOf(argument).argument());
        } else {
            fillPointers(call.arguments.emplace_back(argument.bytes), argument.pointers);
        }
    }
    return call;
}

} // namespace warpglass::worker
