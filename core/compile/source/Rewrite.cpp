#include "core/compile/source/Rewrite.h"

#include "core/base/Containers.h"
#include "core/compile/Text.h"
#include "core/compile/source/Constants.h"

#include <fmt/format.h>

#include <map>

namespace warpglass::compile {
namespace {

/// Replaces a range with a text, and then with spaces. Line ends stay.
struct TextEdit
{
    TextRange range;
    std::string text;
};

/// What one file has of the unit's tokens.
struct FileTokens
{
    std::vector<TextRange> dropped;
    std::vector<TextRange> kept;
    std::vector<TextEdit> splitMacros;
};

/// The parts of `ranges` outside `holes`, in order and merged.
std::vector<TextRange> subtract(std::vector<TextRange> ranges, std::vector<TextRange> holes)
{
    std::ranges::sort(ranges, {}, &TextRange::begin);
    std::ranges::sort(holes, {}, &TextRange::begin);
    std::vector<TextRange> rest;
    auto hole = holes.begin();
    std::size_t at = 0;
    for (const TextRange &range : ranges) {
        at = std::max(at, range.begin);
        for (; at < range.end && hole != holes.end() && hole->begin < range.end; ++hole) {
            if (hole->begin > at) {
                rest.push_back({at, hole->begin});
            }
            at = std::max(at, hole->end);
        }
        if (at < range.end) {
            rest.push_back({at, range.end});
            at = range.end;
        }
    }
    return rest;
}

/// A macro that makes a kernel and its launcher in one go is replaced by the part that is compiled.
void noteSplitMacro(Tokens use, std::span<const TokenAction> actions, FileTokens &layout)
{
    const auto compiled = std::ranges::count(actions, TokenAction::Compiled);
    if (compiled == 0 || std::cmp_equal(compiled, use.size())) {
        return;
    }
    const std::vector<Token> kept = filtered(
        use, [&](const Token &token) { return actions[&token - use.data()] == TokenAction::Compiled; });
    layout.splitMacros.push_back({{use.front().begin, use.back().end}, spelling(kept)});
}

/// Tokens next to each other with one action make one range, which takes in the comments between them.
std::map<FileId, FileTokens> layoutsOf(const TranslationUnit &unit, std::span<const TokenAction> actions,
                                       bool hostOnly)
{
    std::map<FileId, FileTokens> layouts;
    const Tokens tokens = unit.tokens;
    std::size_t useStart = 0;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const Token &token = tokens[at];
        FileTokens &layout = layouts[token.file];
        const auto isDropped = [&](TokenAction action) {
            return hostOnly ? action == TokenAction::Host : action != TokenAction::Compiled;
        };
        std::vector<TextRange> &ranges = isDropped(actions[at]) ? layout.dropped : layout.kept;
        const bool continues = at > 0 && isDropped(actions[at - 1]) == isDropped(actions[at])
                               && tokens[at - 1].file == token.file && tokens[at - 1].begin <= token.begin;
        if (continues) {
            ranges.back().end = std::max<std::size_t>(ranges.back().end, token.end);
        } else {
            ranges.push_back({token.begin, token.end});
        }
        const Token &next = tokenAt(tokens, at + 1);
        if (!token.fromMacro || !next.fromMacro || next.begin != token.begin || next.file != token.file) {
            const std::size_t length = at + 1 - useStart;
            noteSplitMacro(tokens.subspan(useStart, length), actions.subspan(useStart, length), layout);
            useStart = at + 1;
        }
    }
    return layouts;
}

/// A header that is read twice may be compiled once and dropped once. It is then compiled.
std::vector<TextRange> droppedRanges(const FileTokens &layout, const UnitFile &file)
{
    return subtract(subtract(layout.dropped, layout.kept), file.directives);
}

std::string applied(std::string_view text, std::vector<TextEdit> edits)
{
    std::ranges::stable_sort(edits, {}, [](const TextEdit &edit) { return edit.range.begin; });
    std::string result;
    result.reserve(text.size());
    std::size_t at = text.starts_with(byteOrderMark) ? byteOrderMark.size() : 0;
    for (const TextEdit &edit : edits) {
        if (edit.range.begin < at) {
            continue;
        }
        result.append(text.substr(at, edit.range.begin - at)).append(edit.text);
        for (at = edit.range.begin; at < edit.range.end; ++at) {
            if (text[at] == '\n'
                || (at >= edit.range.begin + edit.text.size() && !continuesCharacter(text[at]))) {
                result += text[at] == '\n' || text[at] == '\t' ? text[at] : ' ';
            }
        }
    }
    return result.append(text.substr(at));
}

/// nvcc lets device code use `const float area = side * side`, which C++ does not count as a constant
/// expression. NVRTC takes it once both are constexpr. These are the `const`s that can safely become that.
std::vector<Token> promotableConsts(const TranslationUnit &unit, const Outline &outline,
                                    const DeviceSelection &selection)
{
    Names constants;
    std::vector<Token> consts;
    for (const Declaration &declaration : outline.declarations) {
        const Tokens value = declaration.tokens.last(declaration.tokens.end() - declaration.head.end());
        const bool isPlain = declaration.kind == DeclarationKind::Constant && !declaration.isDevice
                             && tokenAt(value, 0).is("=") && !declaration.says("*") && !declaration.says("&")
                             && !declaration.says("extern") && !declaration.says("::");
        const auto isConstant = [&](const Token &word) {
            return !word.isWord() || isBuiltInType(word) || constants.contains(word.text)
                   || word.text.starts_with("M_") || std::ranges::count(declaration.names, word.text) > 0;
        };
        const auto qualifier = std::ranges::find(declaration.head, "const", &Token::text);
        const bool isPromoted = isPlain && !declaration.says("constexpr") && !qualifier->fromMacro
                                && std::ranges::all_of(value, isConstant);
        if (isPromoted && selection.actions[unit.indexOf(declaration.tokens)] == TokenAction::Compiled) {
            consts.push_back(*qualifier);
        }
        if (isPromoted || declaration.says("constexpr")) {
            constants.insert(declaration.names.begin(), declaration.names.end());
        }
    }
    return consts;
}

/// nvcc's preprocessor takes a macro right after a string, as in `extern "C"__global__` and `"%"PRIu64`, for
/// a word of its own. NVRTC takes it for the string's suffix, unless a space parts them.
void separateMacrosFromStrings(const TranslationUnit &unit, const UnitFile &file,
                               std::vector<TextEdit> &edits)
{
    const std::vector<Token> tokens = lex(file.text);
    for (std::size_t at = 1; at < tokens.size(); ++at) {
        const Token &word = tokens[at];
        const bool followsString = tokens[at - 1].kind == TokenKind::Literal && !word.followsSpace;
        if (followsString && word.isWord()
            && (word.text.starts_with("__") || word.text.starts_with("PRI")
                || unit.macros.isDefined(word.text))) {
            edits.push_back({{word.begin, word.begin}, " "});
        }
    }
}

TextEdit editFor(const Include &include, const TranslationUnit &unit, const DeviceSelection &selection)
{
    if (include.kind == HeaderKind::Users) {
        return {include.directive, fmt::format("#include \"{}\"", unit.file(include.header).path)};
    }
    if (include.kind == HeaderKind::Toolkit && isToolkitHeaderNeeded(include.name, selection.used)) {
        return {include.directive, fmt::format("#include <{}>", include.name)};
    }
    return {include.directive, ""};
}

} // namespace

std::vector<SourceFile> rewriteFiles(const TranslationUnit &unit, const Outline &outline,
                                     const DeviceSelection &selection)
{
    std::map<FileId, FileTokens> layouts = layoutsOf(unit, selection.actions, false);
    std::map<FileId, std::vector<TextEdit>> edits;
    for (const Include &include : unit.includes) {
        edits[include.where.file].push_back(editFor(include, unit, selection));
    }
    for (const Token &qualifier : promotableConsts(unit, outline, selection)) {
        edits[qualifier.file].push_back({{qualifier.begin, qualifier.end}, std::string(shortConstexpr)});
    }
    std::vector<SourceFile> files;
    for (const UnitFile &file : unit.files) {
        const auto id = static_cast<FileId>(files.size());
        separateMacrosFromStrings(unit, file, edits[id]);
        appendTo(edits[id], std::move(layouts[id].splitMacros));
        for (const TextRange &range : droppedRanges(layouts[id], file)) {
            edits[id].push_back({range, ""});
        }
        files.push_back({file.path, applied(file.text, std::move(edits[id]))});
    }
    return files;
}

std::vector<TextRange> hostRanges(const TranslationUnit &unit, const DeviceSelection &selection)
{
    return droppedRanges(layoutsOf(unit, selection.actions, true)[FileId::Main], unit.files.front());
}

} // namespace warpglass::compile
