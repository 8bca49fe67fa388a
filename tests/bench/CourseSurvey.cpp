// course-survey [-I FOLDER].. FILE..
// Compiles whole programs as they are and loads their kernels in the simulator. Prints a line for each file
// and the totals. docs/source.md has the method and the figures.

#include "core/compile/Compiler.h"
#include "core/sim/Simulator.h"

#include <fmt/format.h>

#include <fstream>
#include <map>
#include <sstream>

using namespace warpglass;

namespace {

struct Verdict
{
    std::string word;
    std::string detail;
};

Verdict judge(const Result<Compilation> &compilation, Device &simulator)
{
    const Result<> compiled = compilation.and_then([](const Compilation &result) { return result.check(); });
    if (!compiled) {
        return {"failed", compiled.error().cause};
    }
    if (compilation->kernels.empty()) {
        return {compilation->templates.empty() ? "no-kernel" : "templates-only", ""};
    }
    Verdict verdict{"loaded", fmt::format("{} kernels, {} launch sites", compilation->kernels.size(),
                                          compilation->launches.size())};
    const auto module = simulator.load(compilation->image);
    if (!module) {
        return {"unreadable", module.error().cause};
    }
    for (const KernelInfo &kernel : compilation->kernels) {
        const auto sizes =
            kernel.whyOmitted ? fail(*kernel.whyOmitted) : (*module)->parameterSizes(kernel.symbol);
        if (!sizes) {
            verdict = {sizes.error().code == ErrorCode::Unsupported ? "refused" : "unreadable",
                       sizes.error().cause};
        } else if (!std::ranges::equal(*sizes, kernel.parameters, {}, {},
                                       [](const Parameter &parameter) { return parameter.type.size; })) {
            return {"wrong-signature", kernel.signatureText()};
        }
    }
    return verdict;
}

} // namespace

int main(int count, char **words)
{
    const std::unique_ptr<Device> simulator = sim::openSimulator();
    CompileOptions options;
    std::map<std::string, int> totals;
    for (int index = 1; index < count; ++index) {
        const std::string word = words[index];
        if (word == "-I" && index + 1 < count) {
            options.includePaths.emplace_back(words[++index]);
            continue;
        }
        std::ostringstream text;
        text << std::ifstream(word, std::ios::binary).rdbuf();
        const Verdict verdict = judge(compile::Compiler().compile({{word, text.str()}, options}), *simulator);
        ++totals[verdict.word];
        fmt::print("{}\t{}\t{}\n", verdict.word, word, verdict.detail);
    }
    for (const auto &[word, total] : totals) {
        fmt::print("total\t{}\t{}\n", word, total);
    }
}
