#include "core/compile/reflect/PtxSummary.h"

#include "core/base/Containers.h"
#include "core/compile/Text.h"
#include "core/compile/nvrtc/Log.h"
#include "core/compile/reflect/Names.h"
#include "core/ptx/PtxLexer.h"

#include <algorithm>
#include <map>

namespace warpglass::compile {
namespace {

using Words = std::vector<std::string_view>;

using ptx::PtxLexer;
using ptx::PtxToken;

/// The tokens of one line of PTX.
struct PtxLine
{
    Words words; ///< All but punctuation.
    int bracesOpened = 0;
    bool isLabel = false;
};

PtxLine takeLine(PtxLexer &lexer)
{
    PtxLine line;
    for (const int number = lexer.peek().line;
         !lexer.at(PtxToken::Kind::End) && lexer.peek().line == number;) {
        const PtxToken token = lexer.next();
        if (token.kind != PtxToken::Kind::Punctuation) {
            line.words.push_back(token.text);
        }
        line.bracesOpened += static_cast<int>(token.text == "{") - static_cast<int>(token.text == "}");
        line.isLabel = token.text == ":";
    }
    return line;
}

bool has(const Words &words, std::string_view word)
{
    return std::ranges::find(words, word) != words.end();
}

/// What a declaration declares: its first word that is no directive, number or return value.
std::string_view declaredName(const Words &words)
{
    const auto name = std::ranges::find_if(words, [](std::string_view word) {
        return word.front() != '.' && !isDigit(word.front()) && !word.starts_with("func_retval");
    });
    return name == words.end() ? std::string_view() : *name;
}

struct SummarizedFunction
{
    KernelInfo info;
    bool hasLine = false;
    std::set<std::string_view> mentions;
};

class PtxSummarizer
{
public:
    explicit PtxSummarizer(const BuildInput &input)
        : m_input(input)
    {}

    PtxSummary summarize(std::string_view ptx)
    {
        m_summary.sourceLines.resize(linesOf(ptx).size());
        try {
            // The files are listed after the code that refers to them.
            readFiles(PtxLexer(ptx));
            readCode(PtxLexer(ptx));
        } catch (const ptx::SyntaxError &) {
            return std::move(m_summary);
        }
        m_summary.kernels = mapped(m_kernels, [this](std::string_view name) { return withCallees(name); });
        // Kernels of the toolkit's own, such as CUB's empty one, are not the user's to run.
        std::erase_if(m_summary.kernels, [](const KernelInfo &kernel) {
            return kernel.line == 0 && kernelNameOf(kernel.symbol).name.starts_with("cub::");
        });
        return std::move(m_summary);
    }

private:
    using Position = std::array<std::string_view, 3>; ///< File, line and column.

    void readFiles(PtxLexer lexer)
    {
        while (!lexer.at(PtxToken::Kind::End)) {
            const std::string_view token = lexer.next().text;
            if (token == ".section") {
                lexer.skipSection();
            } else if (token == ".file") {
                const std::string_view number = lexer.next().text;
                noteFile(number, lexer.expectString());
            }
        }
    }

    void readCode(PtxLexer lexer)
    {
        while (!lexer.at(PtxToken::Kind::End)) {
            if (lexer.accept(".section")) {
                lexer.skipSection();
            } else {
                const int number = lexer.peek().line;
                m_summary.sourceLines.at(number - 1) = read(takeLine(lexer));
            }
        }
    }

    void noteFile(std::string_view number, const std::string &path)
    {
        // A relative name is written with the current folder before it.
        if (path == m_input.source.path || path == std::filesystem::absolute(m_input.source.path)) {
            m_sourceFile = number;
            m_usersFiles.insert(number);
        } else if (isUsersFile(path, m_input)) {
            m_usersFiles.insert(number);
        }
    }

    /// Returns the line of the source that this line belongs to.
    int read(const PtxLine &line)
    {
        const Words &words = line.words;
        const bool isInstruction = m_depth > 0 && !words.empty() && words.front().front() != '.';
        if (m_depth == 0) {
            readDeclaration(words);
        } else if (m_function != nullptr && words.size() >= 4 && words.front() == ".loc") {
            readLocation(words);
        } else if (m_function != nullptr && isInstruction) {
            readInstruction(words);
        }
        m_depth += line.bracesOpened;
        return isInstruction && m_function != nullptr && !line.isLabel ? m_line : 0;
    }

    void readDeclaration(const Words &words)
    {
        const std::string_view name = declaredName(words);
        if (has(words, ".entry") || has(words, ".func")) {
            m_function = &m_functions[name];
            m_function->info.symbol = name;
            m_line = 0;
            if (has(words, ".entry") && !has(words, ".extern") && !has(m_kernels, name)) {
                m_kernels.push_back(name);
            }
        } else if (has(words, ".maxntid") && m_function != nullptr) {
            std::uint32_t threads = 1;
            for (const std::string_view word : words) {
                threads *= leadingNumber(word).value_or(1);
            }
            m_function->info.maxThreadsPerBlock = threads;
        } else if (has(words, ".shared") && has(words, ".extern")) {
            m_dynamicShared.insert(name);
        } else if ((has(words, ".const") || has(words, ".global")) && !has(words, ".extern")) {
            m_summary.variables.emplace(name);
        }
    }

    /// `.loc 2 80 5, function_name $name, inlined_at 1 12 9` belongs to wherever 1 12 9 belongs.
    void readLocation(const Words &words)
    {
        const Position position{words[1], words[2], words[3]};
        const auto inlined = std::ranges::find(words, "inlined_at");
        m_inUsersCode = m_usersFiles.contains(position[0]);
        if (position[0] == m_sourceFile) {
            m_line = leadingNumber(position[1]).value_or(0);
        } else if (words.end() - inlined >= 4) {
            m_line = valueOr(m_lineAt, Position{inlined[1], inlined[2], inlined[3]}, m_line);
        }
        m_lineAt[position] = m_line;
        if (!std::exchange(m_function->hasLine, true)) {
            m_function->info.line = m_line;
        }
    }

    void readInstruction(const Words &words)
    {
        KernelInfo &info = m_function->info;
        for (const std::string_view word : words) {
            // Cooperative groups read every index to rank a thread, which says nothing about the kernel.
            if (m_inUsersCode && (word.starts_with("%tid.") || word.starts_with("%ctaid."))) {
                info.dimensions = std::max(info.dimensions, word.back() - 'x' + 1);
            } else if (word.starts_with("%envreg")) {
                info.usesGridSync = true;
            } else if (m_dynamicShared.contains(word)) {
                info.usesDynamicShared = true;
            } else if (m_functions.contains(word)) {
                m_function->mentions.insert(word);
            }
        }
    }

    KernelInfo withCallees(std::string_view symbol) const
    {
        KernelInfo kernel = m_functions.at(symbol).info;
        std::set<std::string_view> seen{symbol};
        for (Words pending{symbol}; !pending.empty();) {
            const SummarizedFunction &function = m_functions.at(pending.back());
            pending.pop_back();
            kernel.dimensions = std::max(kernel.dimensions, function.info.dimensions);
            kernel.usesGridSync |= function.info.usesGridSync;
            kernel.usesDynamicShared |= function.info.usesDynamicShared;
            std::ranges::copy_if(function.mentions, std::back_inserter(pending),
                                 [&](std::string_view callee) { return seen.insert(callee).second; });
        }
        return kernel;
    }

    const BuildInput &m_input;
    PtxSummary m_summary;
    std::string_view m_sourceFile;
    std::set<std::string_view> m_usersFiles;
    std::set<std::string_view> m_dynamicShared;
    std::map<std::string_view, SummarizedFunction> m_functions;
    std::map<Position, int> m_lineAt;
    Words m_kernels;
    SummarizedFunction *m_function = nullptr;
    int m_depth = 0;
    int m_line = 0;
    bool m_inUsersCode = false;
};

} // namespace

PtxSummary summarizePtx(std::string_view ptx, const BuildInput &input)
{
    return PtxSummarizer(input).summarize(ptx);
}

} // namespace warpglass::compile
