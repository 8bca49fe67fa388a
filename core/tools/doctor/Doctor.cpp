#include "core/tools/doctor/Doctor.h"

#include "core/base/Wording.h"
#include "core/client/RequestChannel.h"
#include "core/client/remote/Route.h"
#include "core/experiment/Run.h"
#include "core/experiment/program/ProgramRun.h"
#include "core/hardware/DeviceProperties.h"

#include <fmt/format.h>

#include <algorithm>

namespace warpglass::tools {
namespace {

constexpr std::chrono::seconds kernelLimit(10);

/// It needs a barrier, shared memory and printf, and so NVRTC's builtins.
experiment::Experiment trialExperiment()
{
    return {.source = {"doctor.cu", R"(
__global__ void reverse(int *data)
{
    __shared__ int copy[64];
    copy[threadIdx.x] = data[threadIdx.x];
    __syncthreads();
    data[threadIdx.x] = copy[63 - threadIdx.x];
    if (threadIdx.x == 0) printf("done\n");
})"},
            .launches = {{.block = "64", .arguments = {{"data", "iota(64)"}}}},
            .expectations = {{"data", {.values = "fill(64, 63 - i)"}}}};
}

class Doctor
{
public:
    Doctor(const client::ClientOptions &options, const Progress &progress)
        : m_via(options.via)
        , m_client(options)
        , m_progress(progress)
    {}

    Result<> examine()
    {
        WARPGLASS_TRY(m_progress.reach("Looking for NVRTC", 0, 1));
        const auto compilers = examineCompilers();
        WARPGLASS_TRY(noting("Worker", compilers));
        WARPGLASS_TRY(m_progress.reach("Looking for GPUs", 0, 1));
        const Result<> reached = examineDriver();
        std::ranges::copy(diagnoseCompilers(*compilers), std::back_inserter(report.checks));
        WARPGLASS_TRY(reached);
        if (compilers->compilers.empty()) {
            return fail(ErrorCode::NoCompiler, "No kernel can be compiled without NVRTC.");
        }
        for (const DeviceInfo &device : report.machine->devices) {
            tryDevice(device, *compilers);
            WARPGLASS_TRY(m_progress.reach("Running a kernel", 0, 1));
        }
        WARPGLASS_TRY(m_progress.reach("Looking for nvcc", 0, 1));
        report.checks.push_back(diagnoseNvcc(experiment::prepareToolkit()));
        return report.working.empty() ? fail(ErrorCode::NoDevice, "No device ran the kernel.") : Result<>();
    }

    DoctorReport report;

private:
    template <class T>
    Result<> noting(const char *topic, const Result<T> &result)
    {
        if (result) {
            return {};
        }
        report.checks.push_back({CheckStatus::Broken, topic, result.error().cause, result.error().hint});
        return fail(result.error());
    }

    Result<protocol::CompilerFacts> examineCompilers() const
    {
        const auto worker = client::Worker::start({}, m_progress.stop);
        WARPGLASS_TRY(worker);
        return (*worker)->ask<protocol::CompilerFacts>(protocol::ExamineCompilers{}, m_progress.stop);
    }

    Result<> examineDriver()
    {
        const char *topic = m_via.empty() ? "Worker" : "Link";
        const auto machine = m_client.machine(client::Client::Freshness::Latest, m_progress.stop).result();
        WARPGLASS_TRY(noting(topic, machine));
        report.machine = *machine;
        if (!m_via.empty()) {
            report.checks.push_back(
                {CheckStatus::Fine, topic,
                 fmt::format("A worker answers behind `{}`.", client::commandText(m_via))});
        }
        const auto facts = m_client.runChannel()
                               .ask<protocol::DriverFacts>(protocol::ExamineDriver{}, m_progress.stop)
                               .result();
        WARPGLASS_TRY(noting(topic, facts));
        report.checks.push_back(diagnoseDriver(*facts, *machine));
        return {};
    }

    void tryDevice(const DeviceInfo &device, const protocol::CompilerFacts &compilers)
    {
        const std::optional<Version> driver = report.machine->driver;
        const auto versions =
            device.id.isSimulator() || !driver ? std::nullopt : diagnoseVersions(compilers, device, *driver);
        if (versions) {
            report.checks.push_back(*versions);
        }
        if (versions && versions->status == CheckStatus::Broken) {
            return;
        }
        const experiment::RunRecord run = runToEnd(
            trialExperiment(), {.device = device.id, .timeout = kernelLimit}, m_client, m_fills, m_progress);
        if (run.error) {
            report.checks.push_back({CheckStatus::Broken, "Kernel",
                                     fmt::format("It failed on {}. {}", titleOf(device), run.error->cause),
                                     run.error->hint});
            return;
        }
        report.working.push_back(titleOf(device));
        report.checks.push_back(
            {CheckStatus::Fine, "Kernel", fmt::format("It gave the right result on {}.", titleOf(device))});
    }

    std::vector<std::string> m_via;
    client::Client m_client;
    experiment::FillCache m_fills;
    const Progress &m_progress;
};

} // namespace

std::optional<Download> DoctorReport::wantedDownload() const
{
    const auto found =
        std::ranges::find_if(checks, [](const DoctorCheck &check) { return check.download.has_value(); });
    return found != checks.end() ? found->download : std::nullopt;
}

std::string DoctorReport::summary() const
{
    if (error) {
        return error->cause;
    }
    const auto problems = std::ranges::count(checks, CheckStatus::Broken, &DoctorCheck::status);
    return fmt::format("Kernels run on: {}.{}", fmt::join(working, ", "),
                       problems == 0 ? "" : fmt::format(" {} to mend.", countText(problems, "problem")));
}

std::string DoctorReport::text() const
{
    std::string lines;
    for (const DoctorCheck &check : checks) {
        lines += fmt::format("{:<9}{:<10}{}\n", checkStatusWord(check.status), check.topic, check.finding);
        lines += check.cure.empty() ? "" : fmt::format("{:<19}{}\n", "", check.cure);
    }
    return lines;
}

DoctorReport examineInstallation(const client::ClientOptions &options, const Progress &progress)
{
    client::ClientOptions once = options;
    once.keepSpare = false;
    Doctor doctor(once, progress);
    if (const Result<> examined = doctor.examine(); !examined) {
        doctor.report.error = examined.error();
    }
    return std::move(doctor.report);
}

} // namespace warpglass::tools
