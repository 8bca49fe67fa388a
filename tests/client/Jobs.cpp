#include "tests/client/Jobs.h"

#include "core/hardware/GpuProfiles.h"

#include <cstring>

namespace warpglass::test {
namespace {

constexpr const char *source = R"(
__global__ void addOne(int *data, int count, int ending)
{
    for (int i = threadIdx.x; i < count; i += blockDim.x)
        data[i] += 1;
    if (ending == 1)
        data[1LL << 40] = 0;
    if (ending == 2) {
        if (threadIdx.x == 0) printf("spinning\n");
        for (long long start = clock64(); clock64() - start < 20000000000LL;) {}
    }
})";

JobArgument argumentOf(int value)
{
    const auto bytes = std::as_bytes(std::span(&value, 1));
    return {.bytes = {bytes.begin(), bytes.end()}};
}

} // namespace

Buffer bufferOf(const std::vector<int> &values)
{
    BufferBuilder builder = BufferBuilder::create(Type::of(ScalarKind::Int32), values.size()).value();
    std::ranges::copy(std::as_bytes(std::span(values)), builder.bytes().begin());
    Buffer buffer = std::move(builder).finish();
    buffer.name = "data";
    return buffer;
}

std::vector<int> valuesOf(const Buffer &buffer)
{
    std::vector<int> values(buffer.count());
    std::ranges::copy(buffer.bytes(), std::as_writable_bytes(std::span(values)).begin());
    return values;
}

Result<Job> jobFor(client::Client &client, const DeviceId &device, const Buffer &data, Ending ending)
{
    const Result<MachineInfo> machine = client.machine(client::Client::Freshness::Remembered).result();
    WARPGLASS_TRY(machine);
    const Result<DeviceInfo> info = chooseDevice(*machine, device);
    WARPGLASS_TRY(info);
    const CompileRequest request{.source = {.text = source},
                                 .target = CompileTarget::forDevice(*info, machine->driver)};
    const auto compilation = client.compile(request, {}).result();
    WARPGLASS_TRY(compilation);
    WARPGLASS_TRY((*compilation)->check());

    const JobArgument pointer{.bytes = std::vector<std::byte>(sizeof(DeviceAddress)),
                              .pointers = {PointerSlot{}}};
    return Job{.device = device,
               .image = (*compilation)->image,
               .buffers = {{.input = data}},
               .launches = {{.symbol = (*compilation)->kernels.front().symbol,
                             .shape = {.block = {32}},
                             .arguments = {pointer, argumentOf(static_cast<int>(data.count())),
                                           argumentOf(static_cast<int>(ending))}}}};
}

} // namespace warpglass::test
