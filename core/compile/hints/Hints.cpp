#include "core/compile/hints/Hints.h"

#include "core/compile/hints/MistakeSite.h"

#include <set>

namespace warpglass::compile {
namespace {

std::optional<Hint> hintFor(const MistakeSite &site)
{
    for (const std::span<const HintRule> rules : {syntaxRules(), nameRules(), usageRules()}) {
        for (const HintRule rule : rules) {
            if (auto hint = rule(site)) {
                return hint;
            }
        }
    }
    return std::nullopt;
}

} // namespace

void addHints(std::vector<Diagnostic> &diagnostics, SourceReading reading, const SourceLookup &lookup)
{
    constexpr std::size_t mostLines = 20;
    std::set<std::pair<std::string, int>> explained;
    SourceFile file{.path = ""};
    std::vector<Token> tokens;
    for (Diagnostic &diagnostic : diagnostics) {
        if (diagnostic.severity == Severity::Note || diagnostic.line == 0 || explained.size() == mostLines
            || explained.contains({diagnostic.file, diagnostic.line})) {
            continue;
        }
        if (file.path != diagnostic.file) {
            file = lookup(diagnostic.file);
            tokens = lex(file.text);
        }
        auto hint =
            file.path == diagnostic.file ? hintFor({diagnostic, file.text, tokens, reading}) : std::nullopt;
        if (hint) {
            diagnostic.hint = std::move(hint->text);
            diagnostic.fix = std::move(hint->fix);
            explained.emplace(diagnostic.file, diagnostic.line);
        }
    }
}

} // namespace warpglass::compile
