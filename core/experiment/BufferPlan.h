#pragma once

#include "core/experiment/Binding.h"
#include "core/experiment/Inputs.h"

#include <deque>

namespace warpglass::experiment {

/// Every buffer is an open file, and a process may have only so many.
constexpr std::size_t maxBuffers = 256;

/// The text that a buffer, a pointer or a problem came from.
struct ValueOrigin
{
    std::string name; ///< Of the parameter, buffer or variable.
    std::size_t launch = 0;
    NameLookup lookup;
};

/// The buffers of an experiment while it is being bound. Pointers may name a buffer before it is described,
/// and it takes its type from the first that has one, so nothing is filled until all arguments are known.
class BufferPlan
{
public:
    BufferPlan(const Experiment &experiment, FillCache &cache, const Progress &progress,
               std::vector<ArgumentProblem> &problems);

    /// A context for the value at `origin`. The slots that it adds to `pointers` are drafts until settle().
    ValueContext contextFor(const ValueOrigin &origin, std::vector<PointerSlot> &pointers);

    /// Gives the buffers that the launch has named so far the names that their fills may use.
    void adoptShared(std::size_t launch, const NameLookup &lookup);

    /// A draft of a swap. A buffer that no pointer names takes its type from the other.
    Result<BufferSwap> draftSwap(const std::string &first, const std::string &second,
                                 const ValueOrigin &origin);

    void addVariable(const VariableInfo &variable, const ValueOrigin &origin);

    /// Fills the buffers, unless together they are too big for the device.
    void make(const DeviceInfo &device);

    /// Gives the job the buffers that could be made, and turns all its drafts into their places.
    void settle(Job &job);

    /// Those that were read in any of its contexts.
    const std::vector<TableReading> &tables() const { return m_tables; }

private:
    struct Entry
    {
        std::string name;
        ValueOrigin origin;
        std::string fill; ///< Empty while nothing has described it.
        const Type *pointee = nullptr;
        const VariableInfo *variable = nullptr;
        bool isViewed = false;
        bool tried = false;
        JobBuffer made;
        BufferIndex place{};
    };

    Result<BufferIndex> draft(const PointerRequest &request, const ValueOrigin &origin);
    Result<Type> elementOf(const Entry &entry) const;
    bool fitsDevice(const DeviceInfo &device);
    Result<Buffer> makeInput(Entry &entry, std::uint64_t maxBytes);
    Error unknownBuffer(const Entry &entry) const;
    void reportUnused();
    void settle(std::vector<PointerSlot> &pointers, std::size_t launch);
    void settle(BufferSwap &swap, std::size_t launch);
    Entry &entryAt(BufferIndex index) { return m_entries.at(static_cast<std::size_t>(index)); }

    const Experiment &m_experiment;
    FillCache &m_cache;
    const Progress &m_progress;
    std::vector<ArgumentProblem> &m_problems;
    std::deque<Entry> m_entries; ///< A deque, because filling one entry can add others.
    std::map<std::string, BufferIndex> m_drafts;
    std::vector<TableReading> m_tables;
};

} // namespace warpglass::experiment
