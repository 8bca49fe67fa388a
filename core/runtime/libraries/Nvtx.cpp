// NVTX's ranges and marks label the timeline. Its headers load the library that NVTX_INJECTION64_PATH names,
// and let it fill in their tables of functions.

#include "core/runtime/Entry.h"

namespace warpglass::runtime {
namespace {

/// The layout of nvtxEventAttributes_t.
struct NvtxAttributes
{
    std::array<std::byte, 32> before;
    std::int32_t messageType;
    const char *message;
};

/// The layout of NvtxExportTableCallbacks.
struct NvtxCallbacks
{
    std::size_t size;
    int (*getFunctionTable)(int module, void ****table, unsigned *count);
};

constexpr std::uint64_t noRange = std::numeric_limits<std::uint64_t>::max();

/// A registered string's handle is its text.
const char *labelOf(const NvtxAttributes *attributes)
{
    constexpr std::int32_t ascii = 1;
    constexpr std::int32_t registered = 3;
    return attributes->messageType == ascii || attributes->messageType == registered ? attributes->message
                                                                                     : "";
}

/// Returns its place in the timeline. Until it ends it has no length, as a mark has none.
std::uint64_t startRange(const char *label)
{
    const ApiCall call("nvtxRange");
    ProgramCall *range = call.runtime().showCall(CallKind::Range);
    if (range == nullptr) {
        return noRange;
    }
    range->subject = label != nullptr ? label : "";
    return call.runtime().recorder.record().timeline.calls.size() - 1;
}

void endRange(std::uint64_t place)
{
    const ApiCall call("nvtxRange");
    Recorder &recorder = call.runtime().recorder;
    if (std::vector<ProgramCall> &calls = recorder.record().timeline.calls;
        place < calls.size() && calls[place].kind == CallKind::Range) {
        calls[place].end = recorder.now();
    }
}

/// These two return the range's depth, from 0.
int pushRange(const char *label)
{
    const ApiCall call("nvtxRange");
    std::vector<std::uint64_t> &open = call.runtime().libraries.openRanges[std::this_thread::get_id()];
    open.push_back(startRange(label));
    return static_cast<int>(open.size()) - 1;
}

int popRange()
{
    const ApiCall call("nvtxRange");
    std::vector<std::uint64_t> &open = call.runtime().libraries.openRanges[std::this_thread::get_id()];
    if (open.empty()) {
        return -1;
    }
    endRange(open.back());
    open.pop_back();
    return static_cast<int>(open.size());
}

const char *registerString(void * /*domain*/, const char *text)
{
    return ApiCall("nvtxRange").runtime().libraries.names.emplace(text).first->c_str();
}

template <class Function>
void *erased(Function function)
{
    return reinterpret_cast<void *>(+function);
}

/// The numbers are those of NvtxCallbackIdCore and NvtxCallbackIdCore2. All other functions do nothing.
void fillTable(const NvtxCallbacks &callbacks, int module, const std::map<unsigned, void *> &functions)
{
    void ***table = nullptr;
    unsigned count = 0;
    const bool exists = callbacks.getFunctionTable(module, &table, &count) != 0;
    for (const auto &[number, function] : functions) {
        if (exists && number <= count && table[number] != nullptr) {
            *table[number] = function;
        }
    }
}

} // namespace

WARPGLASS_EXPORTED int
InitializeInjectionNvtx2(const void *(*exportTable)(std::uint32_t)) // NOLINT(readability-identifier-naming)
{
    constexpr std::uint32_t callbacksTable = 1;
    constexpr int coreModule = 1;
    constexpr int domainsModule = 5;
    const auto &callbacks = *static_cast<const NvtxCallbacks *>(exportTable(callbacksTable));
    const auto start = [](const NvtxAttributes *attributes) { return startRange(labelOf(attributes)); };
    const auto startInDomain = [](void *, const NvtxAttributes *attributes) {
        return startRange(labelOf(attributes));
    };
    fillTable(callbacks, coreModule,
              {{1, erased(start)},
               {2, erased(startRange)},
               {4, erased(start)},
               {5, erased(startRange)},
               {7, erased(endRange)},
               {8, erased([](const NvtxAttributes *attributes) { return pushRange(labelOf(attributes)); })},
               {9, erased(pushRange)},
               {11, erased(popRange)}});
    fillTable(
        callbacks, domainsModule,
        {{1, erased(startInDomain)},
         {2, erased(startInDomain)},
         {3, erased([](void *, std::uint64_t place) { endRange(place); })},
         {4, erased([](void *, const NvtxAttributes *attributes) { return pushRange(labelOf(attributes)); })},
         {5, erased([](void *) { return popRange(); })},
         {10, erased(registerString)}});
    return 1;
}

} // namespace warpglass::runtime
