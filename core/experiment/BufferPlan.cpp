#include "core/experiment/BufferPlan.h"

#include "core/base/Containers.h"
#include "core/base/Text.h"
#include "core/base/Wording.h"
#include "core/data/values/Fill.h"
#include "core/formula/ElementTypes.h"

#include <fmt/format.h>

#include <algorithm>

namespace warpglass::experiment {
namespace {

constexpr std::size_t maxPointersInBuffer = 1 << 20;

/// The same type whether a pointer to it is const or not, so that the two can share a buffer.
Type withoutConst(Type type)
{
    constexpr std::string_view keyword = "const ";
    if (type.isConst && type.name.starts_with(keyword)) {
        type.name.erase(0, keyword.size());
    }
    type.isConst = false;
    return type;
}

bool isTyped(const Type *pointee)
{
    return pointee && pointee->kind != TypeKind::Void;
}

} // namespace

BufferPlan::BufferPlan(const Experiment &experiment, FillCache &cache, const Progress &progress,
                       std::vector<ArgumentProblem> &problems)
    : m_experiment(experiment)
    , m_cache(cache)
    , m_progress(progress)
    , m_problems(problems)
{}

ValueContext BufferPlan::contextFor(const ValueOrigin &origin, std::vector<PointerSlot> &pointers)
{
    const auto onPointer = [this, origin, &pointers](const PointerRequest &request) -> Result<> {
        if (pointers.size() == maxPointersInBuffer) {
            return fail(ErrorCode::BadArgument, fmt::format("{}: A buffer can hold at most {}.", origin.name,
                                                            countText(maxPointersInBuffer, "pointer")));
        }
        return draft(request, origin).map([&](BufferIndex index) {
            pointers.push_back({request.at, index, request.offset});
        });
    };
    return {.name = origin.name,
            .lookup = origin.lookup,
            .dataFolder = m_experiment.dataFolder,
            .progress = m_progress,
            .onPointer = onPointer,
            .onTable = [this](const TableReading &table) { m_tables.push_back(table); }};
}

Result<BufferIndex> BufferPlan::draft(const PointerRequest &request, const ValueOrigin &origin)
{
    if (!m_drafts.contains(request.buffer)) {
        if (m_drafts.size() == maxBuffers) {
            return fail(ErrorCode::BadArgument, fmt::format("{}: An experiment can have at most {}.",
                                                            request.buffer, countText(maxBuffers, "buffer")));
        }
        m_drafts.emplace(request.buffer, static_cast<BufferIndex>(m_entries.size()));
        m_entries.push_back({.name = request.buffer, .origin = origin});
    }
    const BufferIndex index = m_drafts.at(request.buffer);
    Entry &entry = entryAt(index);
    entry.isViewed |= request.isViewed;
    if (!request.fill.empty() && request.fill != entry.fill) {
        if (!entry.fill.empty() && valueOr(m_experiment.buffers, entry.name) != entry.fill) {
            return fail(ErrorCode::BadArgument,
                        fmt::format("{}: An earlier launch has already filled this buffer.", entry.name),
                        "Leave the argument out to use that buffer, or name another one.");
        }
        entry.fill = request.fill;
        entry.origin = origin;
        entry.pointee = isTyped(request.pointee) ? request.pointee : entry.pointee;
    }
    if (!isTyped(entry.pointee) && request.pointee) {
        entry.pointee = request.pointee;
    }
    return index;
}

void BufferPlan::adoptShared(std::size_t launch, const NameLookup &lookup)
{
    for (Entry &entry : m_entries) {
        const auto shared = m_experiment.buffers.find(entry.name);
        if (entry.fill.empty() && !entry.variable && shared != m_experiment.buffers.end()) {
            entry.fill = shared->second;
            entry.origin = {entry.name, launch, lookup};
        }
    }
}

Result<BufferSwap> BufferPlan::draftSwap(const std::string &first, const std::string &second,
                                         const ValueOrigin &origin)
{
    const auto one = draft({.buffer = first}, origin);
    WARPGLASS_TRY(one);
    const auto other = draft({.buffer = second, .pointee = entryAt(*one).pointee}, origin);
    WARPGLASS_TRY(other);
    WARPGLASS_TRY(draft({.buffer = first, .pointee = entryAt(*other).pointee}, origin));
    return BufferSwap{*one, *other};
}

void BufferPlan::addVariable(const VariableInfo &variable, const ValueOrigin &origin)
{
    const auto edits = m_experiment.edits.find(variable.name);
    const bool isEdited = edits != m_experiment.edits.end() && !edits->second.empty();
    Entry entry{.name = variable.name, .origin = origin, .variable = &variable};
    entry.fill = valueOr(m_experiment.symbols, variable.name);
    entry.made.variableSymbol = variable.symbol;
    entry.made.keepsInitialValue = entry.fill.empty() && !isEdited;
    m_entries.push_back(std::move(entry));
}

Result<Type> BufferPlan::elementOf(const Entry &entry) const
{
    if (isTyped(entry.pointee)) {
        return withoutConst(*entry.pointee);
    }
    if (const std::string type = valueOr(m_experiment.formats, entry.name).type; !type.empty()) {
        return withPlace(entry.name, elementTypeNamed(type));
    }
    if (entry.isViewed) {
        return Type::of(ScalarKind::Float);
    }
    if (lowered(entry.fill).ends_with(".bin")) {
        return Type::of(ScalarKind::UInt8);
    }
    return fail(ErrorCode::BadArgument,
                fmt::format("{}: The elements behind a void pointer need a type.", entry.name),
                fmt::format("Choose one, as with --type {}=float.", entry.name));
}

bool BufferPlan::fitsDevice(const DeviceInfo &device)
{
    double total = 0;
    for (const Entry &entry : m_entries) {
        const auto value = parseValue(entry.fill);
        const auto element = elementOf(entry);
        if (entry.tried || !value || value->kind != Value::Kind::Fill || !element) {
            continue;
        }
        const auto count = extentsOfFill(*value, entry.origin.lookup).map(volumeOf).value_or(0);
        const double bytes = static_cast<double>(count) * static_cast<double>(element->size);
        total += bytes;
        if (total > static_cast<double>(device.totalMemory)) {
            const bool isAlone = bytes > static_cast<double>(device.totalMemory);
            const double needed = std::min(isAlone ? bytes : total, 0x1p63);
            const std::string cause = fmt::format("{}: {} {}, but {} has {} of memory.", entry.name,
                                                  isAlone ? "The buffer needs" : "With it the buffers need",
                                                  bytesText(static_cast<std::uint64_t>(needed)), device.name,
                                                  bytesText(device.totalMemory));
            m_problems.push_back({entry.origin.name,
                                  {ErrorCode::OutOfMemory, cause, "Use fewer elements."},
                                  entry.origin.launch});
            return false;
        }
    }
    return true;
}

void BufferPlan::make(const DeviceInfo &device)
{
    // A size that is itself refused may be far too large, and its own problem says all there is to say.
    for (Entry &entry : m_entries) {
        entry.tried = std::ranges::any_of(m_problems, [&entry](const ArgumentProblem &problem) {
            return std::ranges::count(namesIn(entry.fill), problem.name) > 0;
        });
    }
    if (!fitsDevice(device)) {
        return;
    }
    std::uint64_t room = std::min(device.totalMemory, maxBufferBytes);
    // A buffer that is only named may yet be described by a pointer inside another.
    const auto isDue = [](const Entry &entry) {
        return !entry.tried && (entry.variable || !entry.fill.empty());
    };
    for (auto due = std::ranges::find_if(m_entries, isDue); due != m_entries.end();
         due = std::ranges::find_if(m_entries, isDue)) {
        Entry &entry = *due;
        entry.tried = true;
        if (auto input = makeInput(entry, room)) {
            room -= std::min<std::uint64_t>(room, input->bytes().size());
            entry.made.input = std::move(*input);
        } else {
            m_problems.push_back({entry.origin.name, input.error(), entry.origin.launch});
        }
        adoptShared(entry.origin.launch, entry.origin.lookup);
    }
    for (const Entry &entry : m_entries) {
        if (!entry.tried) {
            m_problems.push_back({entry.origin.name, unknownBuffer(entry), entry.origin.launch});
        }
    }
    reportUnused();
    m_cache.prune([this](const std::string &key) {
        return std::ranges::any_of(m_entries,
                                   [&key](const Entry &entry) { return key.starts_with(entry.name + ' '); });
    });
}

Result<Buffer> BufferPlan::makeInput(Entry &entry, std::uint64_t maxBytes)
{
    ValueContext context = contextFor(entry.origin, entry.made.pointers);
    context.name = entry.name;
    context.maxBytes = maxBytes;
    if (entry.variable) {
        return inputFor(InputUse::Variable, entry.fill, entry.variable->type, context, m_experiment, m_cache);
    }
    if (!makesBuffer(entry.fill)) {
        return fail(ErrorCode::BadArgument,
                    fmt::format("{}: {} does not describe a buffer.", entry.name, quotedText(entry.fill)),
                    "Write a list like [1, 2], zeros(N), iota(N), random(N), fill(N, VALUE) or @FILE.");
    }
    if (isTyped(entry.pointee) && holdsPointers(*entry.pointee)) {
        // The entries that its pointers add refer to parts of the type, which must outlive this call.
        return inputFor(InputUse::Buffer, entry.fill, *entry.pointee, context, m_experiment, m_cache);
    }
    return elementOf(entry).and_then([&](const Type &element) {
        return inputFor(InputUse::Buffer, entry.fill, element, context, m_experiment, m_cache);
    });
}

Error BufferPlan::unknownBuffer(const Entry &entry) const
{
    if (entry.name == entry.origin.name) {
        return {ErrorCode::BadArgument, fmt::format("The parameter {} has no value.", quotedText(entry.name)),
                fmt::format("Give it a buffer, as with --arg '{}=zeros(256)'.", entry.name)};
    }
    std::vector<std::string> names;
    for (const Entry &other : m_entries) {
        if (other.tried && !other.variable) {
            names.push_back(other.name);
        }
    }
    return located(entry.origin.name.empty() ? "swap" : entry.origin.name,
                   {ErrorCode::BadArgument, fmt::format("There is no buffer {}.", quotedText(entry.name)),
                    fmt::format("The buffers are: {}.", listText(names))});
}

void BufferPlan::reportUnused()
{
    if (!m_problems.empty()) {
        return;
    }
    for (const auto &[name, fill] : m_experiment.buffers) {
        if (!m_drafts.contains(name)) {
            m_problems.push_back(
                {name,
                 {ErrorCode::BadArgument, fmt::format("No launch uses the buffer {}.", quotedText(name)),
                  "Give its name as a pointer's argument, or remove it."}});
        }
    }
}

void BufferPlan::settle(Job &job)
{
    std::vector<Entry *> made;
    for (Entry &entry : m_entries) {
        if (entry.made.input.memory) {
            made.push_back(&entry);
        }
    }
    std::ranges::stable_partition(made, [](const Entry *entry) { return !entry->variable; });
    for (std::size_t place = 0; place < made.size(); ++place) {
        made[place]->place = static_cast<BufferIndex>(place);
    }
    for (Entry *entry : made) {
        settle(entry->made.pointers, entry->origin.launch);
        job.buffers.push_back(entry->made);
    }
    for (std::size_t launch = 0; launch < job.launches.size(); ++launch) {
        for (JobArgument &argument : job.launches[launch].arguments) {
            settle(argument.pointers, launch);
        }
    }
    for (JobRepeat &repeat : job.repeats) {
        for (BufferSwap &swap : repeat.swaps) {
            settle(swap, repeat.firstLaunch + repeat.launchCount - 1);
        }
    }
}

void BufferPlan::settle(std::vector<PointerSlot> &pointers, std::size_t launch)
{
    std::erase_if(pointers,
                  [this](const PointerSlot &slot) { return !entryAt(slot.buffer).made.input.memory; });
    for (PointerSlot &slot : pointers) {
        const Entry &target = entryAt(slot.buffer);
        const Buffer &input = target.made.input;
        if (slot.offset > input.count() && m_problems.empty()) {
            const std::string cause =
                fmt::format("{} + {} points outside that buffer, which has {}.", target.name, slot.offset,
                            countText(input.count(), "element"));
            m_problems.push_back({target.origin.name, {ErrorCode::BadArgument, cause}, launch});
        }
        slot.buffer = target.place;
        slot.offset *= input.element.size;
    }
}

void BufferPlan::settle(BufferSwap &swap, std::size_t launch)
{
    const Buffer &one = entryAt(swap.first).made.input;
    const Buffer &other = entryAt(swap.second).made.input;
    if (one.memory && other.memory
        && (one.count() != other.count() || one.element.size != other.element.size)) {
        const std::string cause =
            fmt::format("{} and {} cannot be swapped: one has {} of {}, and the other {} of {}.", one.name,
                        other.name, countText(one.count(), "element"), one.element.name,
                        groupedText(other.count()), other.element.name);
        m_problems.push_back(
            {{}, {ErrorCode::BadArgument, cause, "Give both the same size and type."}, launch});
    }
    swap = {entryAt(swap.first).place, entryAt(swap.second).place};
}

} // namespace warpglass::experiment
