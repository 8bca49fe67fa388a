#pragma once

#include "core/model/Buffer.h"
#include "core/model/Signature.h"

#include <limits>

/// All that a check needs to know of a lesson's solution, so that a pack can do without the solution itself.
namespace warpglass::tools {

/// The same for two types whose bytes mean the same. Their names and `const` do not count.
std::string layoutOf(const Type &type);

/// A kernel that an attempt must have.
struct RequiredKernel
{
    std::string name;
    std::string signature; ///< For the student to read.
    std::string layout;    ///< Of its parameters, with their names.

    static RequiredKernel of(const KernelInfo &kernel);
};

struct ExpectedBuffer
{
    std::string name;
    std::string layout; ///< Of an element.
    std::string bytes;
    std::optional<WrittenBytes> written; ///< As in Buffer.
    bool isOutput = false;               ///< The solution has changed it.

    static ExpectedBuffer of(const Buffer &result, const Buffer &input);

    bool fits(const Buffer &buffer) const;

    /// With the type and the shape of a buffer that it fits.
    Result<Buffer> typedLike(const Buffer &buffer) const;
};

/// A budget in the numbers of one case.
struct BudgetBounds
{
    double least = 0;
    double most = std::numeric_limits<double>::max();
};

struct CaseAnswers
{
    std::vector<ExpectedBuffer> buffers;
    std::vector<BudgetBounds> bounds; ///< For each of the lesson's budgets.
    std::string output;

    // Of a program.
    int exitStatus = 0;
    std::uint64_t widestRead = 0; ///< The most bytes of one allocation that a launch reads.
    std::optional<std::string> outputWithoutLaunches; ///< Set for one case.
};

struct Answers
{
    std::vector<RequiredKernel> kernels; ///< For each launch. A program has none.
    std::vector<CaseAnswers> cases;
};

constexpr std::uint64_t maxAnswersBytes = 64 << 20;

/// As answers.json holds them.
std::string answersText(const Answers &answers);
Result<Answers> parseAnswers(const std::string &text, const std::string &path);

} // namespace warpglass::tools
