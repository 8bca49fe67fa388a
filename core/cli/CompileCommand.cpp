#include "core/base/Wording.h"
#include "core/cli/Commands.h"
#include "core/cli/Options.h"
#include "core/cli/Waiter.h"
#include "core/experiment/Runner.h"
#include "core/experiment/files/ExperimentFile.h"

#include <fmt/format.h>

#include <QRegularExpression>

namespace warpglass::cli {
namespace {

enum class Emit { Nothing, Ptx, Sass };

Result<CompileTarget> targetNamed(const std::string &architecture)
{
    const QRegularExpression pattern(QStringLiteral("^(?:sm_|compute_)?([0-9]{1,2})([0-9])([af]?)$"));
    const QRegularExpressionMatch match = pattern.match(QString::fromStdString(architecture));
    if (!match.hasMatch()) {
        return fail(ErrorCode::BadArgument, quotedText(architecture) + " is not an architecture.",
                    "Write it like sm_90, sm_90a or sm_100f.");
    }
    const std::map<QString, FeatureSet> features{
        {"", FeatureSet::Baseline}, {"f", FeatureSet::Family}, {"a", FeatureSet::Specific}};
    return CompileTarget{.computeCapability = {match.captured(1).toInt(), match.captured(2).toInt()},
                         .features = features.at(match.captured(3))};
}

Result<CompileTarget> targetOfBestDevice(experiment::Runner &runner)
{
    const auto best = experiment::chooseTarget(runner.machine().result(), {});
    WARPGLASS_TRY(best);
    return best->target;
}

Result<> emitListing(Emit what, const Compilation &compilation, Report &report)
{
    if (what == Emit::Ptx) {
        report.listing = {"ptx", compilation.image.ptx};
    } else if (what == Emit::Sass) {
        if (compilation.sass.text.empty()) {
            return fail(ErrorCode::Unsupported, compilation.sass.whyMissing);
        }
        report.listing = {"sass", compilation.sass.text};
    }
    return {};
}

class CompileCommand : public Command
{
public:
    void declare(FlagSet &flags) override
    {
        flags.addRequired({"FILE", "", "A .cu file"}, m_file);
        flags.addText({"--kernel", "NAME", "Only this kernel. Name a template with its arguments"}, m_kernel);
        flags.addText({"--arch", "ARCH", "Such as sm_90 or sm_90a (that of the best device)"},
                      m_architecture);
        flags.addChoice({"--emit", "", "Print the code"}, m_emitted,
                        std::map<std::string, Emit>{{"ptx", Emit::Ptx}, {"sass", Emit::Sass}});
        m_compiler.declare(flags);
    }

    Result<> execute(Report &report) const override
    {
        auto stored = experiment::loadExperiment(m_file);
        WARPGLASS_TRY(stored);
        m_compiler.applyTo(stored->experiment.options);

        experiment::Runner runner;
        const auto target = m_architecture.empty() ? targetOfBestDevice(runner) : targetNamed(m_architecture);
        WARPGLASS_TRY(target);
        CompileRequest request = experiment::compileRequestFor(stored->experiment, *target);
        request.disassemble = m_emitted == Emit::Sass;
        if (!m_kernel.empty()) {
            request.kernelNames = {m_kernel};
        }

        Waiter waiter;
        const auto compiled = waiter.resultOf(runner.compile(std::move(request), waiter.token()));
        WARPGLASS_TRY(compiled);
        report.compilation = *compiled;
        const Compilation &compilation = **compiled;
        WARPGLASS_TRY(compilation.check());

        report.kernels = compilation.kernels;
        if (!m_kernel.empty()) {
            const Result<const KernelInfo *> kernel = compilation.findKernel(m_kernel);
            WARPGLASS_TRY(kernel);
            report.kernels = {**kernel};
        }
        for (const KernelInfo &kernel : report.kernels) {
            if (kernel.whyOmitted && kernel.whyOmitted->code == ErrorCode::CompileError) {
                return fail(*kernel.whyOmitted);
            }
        }
        report.summary =
            fmt::format("Compiled {} for {} with NVRTC {}.", countText(report.kernels.size(), "kernel"),
                        toText(compilation.architecture), toText(compilation.compiler));
        return emitListing(m_emitted, compilation, report);
    }

private:
    std::string m_file;
    std::string m_kernel;
    std::string m_architecture;
    Emit m_emitted = Emit::Nothing;
    CompilerFlags m_compiler;
};

} // namespace

std::unique_ptr<Command> makeCompileCommand()
{
    return std::make_unique<CompileCommand>();
}

} // namespace warpglass::cli
