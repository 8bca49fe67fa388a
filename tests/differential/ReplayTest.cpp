#include "core/compile/nvrtc/Toolchains.h"
#include "core/sim/LoadedModule.h"
#include "core/sim/Simulator.h"
#include "core/sim/run/Grid.h"
#include "tests/differential/Run.h"
#include "tests/differential/Verdict.h"
#include "tests/support/Suite.h"

using namespace warpglass;
using namespace warpglass::differential;

namespace {

/// A simulator's module that decodes its kernels in one way of our choosing.
class LoweredModule : public Module
{
public:
    LoweredModule(Module &module, const sim::LoweringOptions &options)
        : m_module(dynamic_cast<sim::LoadedModule &>(module))
        , m_options(options)
    {}

    Result<std::vector<std::size_t>> parameterSizes(const std::string &symbol) override
    {
        return m_module.parameterSizes(symbol);
    }
    Result<std::unique_ptr<Allocation>> variable(const std::string &symbol) override
    {
        return m_module.variable(symbol);
    }

    Result<LaunchOutcome> launch(const KernelCall &call, std::stop_token halt) override
    {
        const auto kernel = m_module.decode(call.symbol, m_options);
        WARPGLASS_TRY(kernel);
        const auto prepared = sim::LaunchState::prepare(*kernel, m_module.memory(), call);
        WARPGLASS_TRY(prepared);
        return sim::runGrid(**prepared, halt);
    }

private:
    sim::LoadedModule &m_module;
    sim::LoweringOptions m_options;
};

/// Lane by lane as for an observer, and with each instruction set that this processor has.
std::map<std::string, sim::LoweringOptions> lowerings()
{
    std::map<std::string, sim::LoweringOptions> all{
        {"lane by lane", {.literal = true, .instructionSet = std::nullopt}}};
    for (const sim::InstructionSet set : sim::instructionSets) {
        if (sim::isAvailable(set)) {
            all[std::string(sim::nameOf(set))] = {.instructionSet = set, .native = false};
        }
        if (sim::isAvailable(set) && set >= sim::InstructionSet::Avx2) {
            all["compiled " + std::string(sim::nameOf(set))] = {.instructionSet = set, .native = true};
        }
    }
    return all;
}

/// Asks NVRTC for PTX alone, which takes a third of the time of a whole Compilation.
Result<ModuleImage> ptxOf(const Batch &batch)
{
    if (!batch.options) {
        return ModuleImage{.ptx = batch.source};
    }
    const auto toolchain = compile::chooseToolchain({});
    WARPGLASS_TRY(toolchain);
    compile::BuildInput input{
        .source = {.text = batch.source},
        .options = {"-arch=compute_90", "-device-int128", batch.options->debug ? "-G" : "-lineinfo"}};
    if (batch.options->fastMath) {
        input.options.emplace_back("-use_fast_math");
    }
    if (toolchain->nvrtc.installation().version >= Version{12, 9}) {
        input.options.emplace_back("--no-cache");
    }
    for (const auto &folder : toolchain->nvrtc.installation().includeFolders) {
        input.options.push_back("-I" + folder.string());
    }
    const compile::BuildOutput output = toolchain->nvrtc.build(input);
    return output.succeeded ? Result<ModuleImage>({.ptx = output.ptx})
                            : fail(ErrorCode::CompileError, output.log);
}

} // namespace

class ReplayTest : public QObject
{
    Q_OBJECT

private slots:
    void initTestCase()
    {
        const std::filesystem::path folder = test::sourcePath("tests/differential");
        auto record = Record::read(folder / "record.gz");
        VERIFY_OK(record);
        m_record = std::move(*record);
        const auto toolchain = compile::chooseToolchain({});
        VERIFY_OK(toolchain);
        std::vector<Batch> batches = loadBatches(folder);
        allowForNvrtc(batches, m_record, toolchain->nvrtc.installation().version);
        for (Batch &batch : batches) {
            m_groups[batch.group].push_back(std::move(batch));
        }
        for (const auto &[name, options] : lowerings()) {
            qInfo("Replaying: %s", name.c_str());
        }
    }

    void givesTheGpusAnswers_data()
    {
        QTest::addColumn<QString>("group");
        for (const auto &[group, batches] : m_groups) {
            QTest::newRow(group.c_str()) << QString::fromStdString(group);
        }
    }

    void givesTheGpusAnswers()
    {
        QFETCH(QString, group);
        const auto device = sim::openSimulator();
        int failures = 0;
        for (const Batch &batch : m_groups.at(group.toStdString())) {
            const auto module =
                ptxOf(batch).and_then([&](const ModuleImage &image) { return device->load(image); });
            VERIFY_OK(module);
            for (const Case &test : batch.cases) {
                failures += passes(batch, test, *device, **module) ? 0 : 1;
            }
        }
        QCOMPARE(failures, 0);
    }

    void everyRecordedAnswerHasItsCase()
    {
        std::size_t cases = 0;
        for (const auto &[group, batches] : m_groups) {
            for (const Batch &batch : batches) {
                cases += batch.cases.size();
            }
        }
        QCOMPARE(cases, m_record.entries.size());
    }

private:
    bool passes(const Batch &batch, const Case &test, Device &device, Module &module) const
    {
        return std::ranges::all_of(lowerings(), [&](const auto &lowering) {
            LoweredModule lowered(module, lowering.second);
            const std::string problem = judge(m_record, batch, test, run(test, device, lowered)).problem;
            if (!problem.empty()) {
                qWarning("%s (%s): %s", test.name.c_str(), lowering.first.c_str(), problem.c_str());
            }
            return problem.empty();
        });
    }

    Record m_record;
    std::map<std::string, std::vector<Batch>> m_groups;
};

WARPGLASS_SUITE(ReplayTest)
#include "ReplayTest.moc"
