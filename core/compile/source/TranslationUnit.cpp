#include "core/compile/source/TranslationUnit.h"

#include "core/base/Containers.h"
#include "core/base/Wording.h"
#include "core/compile/Text.h"
#include "core/compile/source/Constants.h"
#include "core/compile/source/Headers.h"
#include "core/compile/source/PyTorch.h"
#include "core/platform/Files.h"

#include <fmt/format.h>

#include <fstream>
#include <map>
#include <set>

namespace warpglass::compile {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t maxHeaders = 4096;

std::string headerOnDisk(const fs::path &path, const Token &where)
{
    std::error_code unreadable;
    const std::uintmax_t size = fs::file_size(path, unreadable);
    std::ifstream stream(path, std::ios::binary);
    if (unreadable || !stream) {
        throw LimitExceeded{where, fmt::format("cannot read {}", path.string())};
    }
    if (size > maxSourceBytes) {
        throw LimitExceeded{where,
                            fmt::format("{} is larger than {}", path.string(), bytesText(maxSourceBytes))};
    }
    std::string text(size, '\0');
    text.resize(stream.read(text.data(), static_cast<std::streamsize>(size)).gcount());
    return text;
}

/// Whether a header that is not read here might define or test this macro.
bool isToolkitMacro(std::string_view name)
{
    return startsWithAny(name, {"CUB_", "CUDA_NO_", "THRUST_", "CCCL_", "_CCCL_", "LIBCU", "_LIBCU", "_CG_",
                                "__CUDA_NO", "__CUDA_FP", "__CUDA_BF"});
}

/// The toolkit's headers have guards such as `__DRIVER_TYPES_H__`, and helper headers ask for them.
/// NVRTC defines some of those without any #include.
bool tellsOfToolkit(std::string_view name)
{
    return (name.starts_with("__") && (name.ends_with("_H__") || name.ends_with("_h__")))
           || name == "CUDA_VERSION" || name.starts_with("CUBLAS_") || name.starts_with("CURAND_");
}

/// An #if with its #elif and #else arms.
struct Conditional
{
    bool isActive = false;
    bool isSettled = false;   ///< No later arm is read.
    std::size_t armStart = 0; ///< The first token of an arm whose condition is unknown.
};

class Preprocessor
{
public:
    Preprocessor(const PreprocessorEnvironment &environment, TranslationUnit &unit)
        : m_environment(environment)
        , m_unit(unit)
    {
        for (std::string define : environment.defines) {
            const std::size_t equals = define.find('=');
            if (equals == std::string::npos) {
                define += " 1";
            } else {
                define[equals] = ' ';
            }
            m_unit.macros.define(lex(m_unit.macros.keep(std::move(define))));
        }
    }

    FileId addFile(std::string path, std::string text)
    {
        const auto id = static_cast<FileId>(m_unit.files.size());
        UnitFile &file = m_unit.files.emplace_back(UnitFile{std::move(path), std::move(text), {}, {0}});
        for (std::size_t at = 0; at < file.text.size(); ++at) {
            // Old Mac files end their lines with a carriage return alone.
            if (file.text[at] == '\r' && file.text[at + 1] != '\n') {
                file.text[at] = '\n';
            }
            if (file.text[at] == '\n') {
                file.lineStarts.push_back(static_cast<std::uint32_t>(at + 1));
            }
        }
        if (const std::size_t zero = file.text.find('\0'); zero != std::string::npos) {
            throw LimitExceeded{{.begin = static_cast<std::uint32_t>(zero), .file = id},
                                "the file holds a zero byte, so it is not UTF-8 text: save it as UTF-8"};
        }
        return id;
    }

    void read(FileId id, int depth)
    {
        UnitFile &file = m_unit.files[static_cast<std::size_t>(id)];
        const std::vector<Token> tokens = lex(file.text, id);
        const auto startsDirective = [](const Token &token) { return token.startsLine && token.is("#"); };
        std::vector<Conditional> conditionals;
        std::vector<TextRange> directives;
        for (auto start = tokens.begin(); start != tokens.end();) {
            const bool isActive = conditionals.empty() || conditionals.back().isActive;
            const bool isDirective = startsDirective(*start);
            const auto end = isDirective
                                 ? std::find_if(start + 1, tokens.end(), std::mem_fn(&Token::startsLine))
                                 : std::find_if(start, tokens.end(), startsDirective);
            const Tokens part(start, end);
            start = end;
            if (isDirective && !tokenAt(part, 1).is("pragma")) {
                directives.push_back({part.front().begin, part.back().end});
            }
            if (isDirective && part.size() > 1) {
                followConditional(part[1], part.subspan(2), conditionals);
            }
            if (isActive && isDirective) {
                runDirective(part, depth);
            } else if (isActive) {
                m_unit.macros.expand(part, m_unit.tokens);
            }
        }
        file.directives = std::move(directives);
    }

private:
    void followConditional(const Token &name, Tokens condition, std::vector<Conditional> &conditionals)
    {
        if (name.isOneOf({"if", "ifdef", "ifndef"})) {
            conditionals.push_back({.isSettled = !conditionals.empty() && !conditionals.back().isActive});
        } else if (conditionals.empty() || !name.isOneOf({"elif", "else", "endif"})) {
            return;
        }
        if (name.is("endif")) {
            conditionals.pop_back();
            return;
        }
        // Where a condition is unknown every arm is read, unless an arm leaves a brace open or closes one.
        Conditional &conditional = conditionals.back();
        if (conditional.isActive && !conditional.isSettled) {
            const Tokens arm = Tokens(m_unit.tokens).subspan(conditional.armStart);
            conditional.isSettled =
                std::ranges::count(arm, "{", &Token::text) != std::ranges::count(arm, "}", &Token::text);
        }
        const std::optional<bool> holds = conditional.isSettled ? false : test(name, condition);
        conditional = {holds.value_or(true), conditional.isSettled || holds.value_or(false),
                       m_unit.tokens.size()};
    }

    std::optional<bool> isDefined(std::string_view name) const
    {
        if (m_unit.macros.isDefined(name) || name == "__has_include") {
            return true;
        }
        const bool toolkitMayDefine = (m_includesToolkit && isToolkitMacro(name)) || tellsOfToolkit(name);
        return toolkitMayDefine ? std::nullopt : std::optional(false);
    }

    std::optional<bool> test(const Token &directive, Tokens condition)
    {
        if (directive.is("else")) {
            return true;
        }
        if (directive.isOneOf({"ifdef", "ifndef"})) {
            const std::optional<bool> defined = isDefined(tokenAt(condition, 0).text);
            return defined ? std::optional(*defined == directive.is("ifdef")) : std::nullopt;
        }
        std::vector<Token> expanded;
        m_unit.macros.expand(withDefinedAnswered(condition), expanded);
        const auto lookUp = [this](const std::string &name) {
            return isDefined(name).has_value() && name != "?" ? opaqueTerm(Number{}) : opaqueTerm();
        };
        const std::optional<Number> value = termOf(expanded, lookUp)->number;
        return value ? std::optional(value->value != 0) : std::nullopt;
    }

    std::vector<Token> withDefinedAnswered(Tokens condition) const
    {
        std::vector<Token> answered;
        for (std::size_t at = 0; at < condition.size(); ++at) {
            if (!condition[at].is("defined")) {
                answered.push_back(condition[at]);
                continue;
            }
            const bool isBracketed = tokenAt(condition, at + 1).is("(");
            const std::optional<bool> defined =
                isDefined(tokenAt(condition, at + (isBracketed ? 2 : 1)).text);
            answered.push_back(defined ? Token{.text = *defined ? "1" : "0", .kind = TokenKind::Number}
                                       : Token{.text = "?", .kind = TokenKind::Word});
            at += isBracketed ? 3 : 1;
        }
        return answered;
    }

    void runDirective(Tokens directive, int depth)
    {
        const Token &name = tokenAt(directive, 1);
        const Token &operand = tokenAt(directive, 2);
        if (name.is("define") && directive.size() > 2) {
            m_unit.macros.define(directive.subspan(2));
            m_unit.configuresToolkit |= isToolkitMacro(operand.text) || operand.is("NDEBUG");
        } else if (name.is("undef")) {
            m_unit.macros.undefine(operand.text);
        } else if (name.is("pragma") && operand.is("once")) {
            m_readOnce.insert(name.file);
        } else if (name.is("include") && directive.size() > 2) {
            include(directive, depth);
        }
    }

    void include(Tokens directive, int depth)
    {
        std::vector<Token> operand(directive.begin() + 2, directive.end());
        if (operand.front().isWord()) {
            operand.clear();
            m_unit.macros.expand(directive.subspan(2), operand);
        }
        const std::string written = spelling(operand);
        const bool isQuoted = written.starts_with('"');
        Include entry{.where = directive[2],
                      .directive = {directive.front().begin, directive.back().end},
                      .name =
                          std::string(isQuoted ? between(written, "\"", "\"") : between(written, "<", ">"))};
        if (entry.name.empty()) {
            return; // The compiler will say what is wrong with it.
        }
        std::ranges::replace(entry.name, '\\', '/');
        const fs::path path = locate(entry, isQuoted);
        m_includesToolkit = m_includesToolkit || entry.kind == HeaderKind::Toolkit;
        if (entry.kind == HeaderKind::Toolkit && isPyTorchHeader(entry.name)) {
            for (const char *macro : pyTorchMacros) {
                m_unit.macros.define(lex(macro));
            }
        }
        if (entry.kind == HeaderKind::Users) {
            entry.header = open(path, entry.where);
        }
        m_unit.includes.push_back(entry);
        if (entry.kind != HeaderKind::Users || m_readOnce.contains(entry.header)) {
            return;
        }
        m_headerBytes += m_unit.file(entry.header).text.size() + 1024;
        if (depth >= maxNesting) {
            throw LimitExceeded{entry.where, fmt::format("includes nest more than {} deep", maxNesting)};
        }
        if (m_headerBytes > maxHeaderBytes) {
            throw LimitExceeded{entry.where,
                                fmt::format("the headers come to more than {}", bytesText(maxHeaderBytes))};
        }
        read(entry.header, depth + 1);
    }

    /// Sets the kind of an include, and returns the path if it is the user's.
    fs::path locate(Include &entry, bool isQuoted) const
    {
        const auto holds = [&](const fs::path &folder) {
            return platform::isRegularFile(folder / entry.name);
        };
        const fs::path beside = fs::absolute(m_unit.file(entry.where.file).path).parent_path();
        std::vector<fs::path> folders(m_environment.includePaths.begin(), m_environment.includePaths.end());
        folders.insert(isQuoted ? folders.begin() : folders.end(), beside);
        folders.push_back(fs::absolute(m_unit.files.front().path).parent_path());
        const auto found = std::ranges::find_if(folders, holds);

        const bool isUsersForSure = isQuoted && found != folders.end();
        const bool inToolkit =
            fs::path(entry.name).is_relative() && std::ranges::any_of(m_environment.toolkitFolders, holds);
        if (!(isQuoted && holds(beside)) && (inToolkit || isHostLibraryHeader(entry.name))) {
            entry.kind = HeaderKind::Toolkit;
        } else if (!isUsersForSure && isStandardHeader(entry.name)) {
            entry.kind = HeaderKind::Standard;
        } else if (found != folders.end()) {
            entry.kind = HeaderKind::Users;
            return fs::weakly_canonical(*found / entry.name);
        }
        return {};
    }

    FileId open(const fs::path &path, const Token &where)
    {
        if (const auto known = m_headers.find(path); known != m_headers.end()) {
            return known->second;
        }
        if (m_headers.size() >= maxHeaders) {
            throw LimitExceeded{where,
                                fmt::format("there are more than {} headers", groupedText(maxHeaders))};
        }
        const SourceFile *unsaved = findBy(m_environment.unsavedHeaders, path.string(), &SourceFile::path);
        const FileId id = addFile(path, unsaved ? unsaved->text : headerOnDisk(path, where));
        m_headers.emplace(path, id);
        return id;
    }

    const PreprocessorEnvironment &m_environment;
    TranslationUnit &m_unit;
    std::map<fs::path, FileId> m_headers;
    std::set<FileId> m_readOnce;
    std::size_t m_headerBytes = 0;
    bool m_includesToolkit = false;
};

} // namespace

int TranslationUnit::lineOf(const Token &token) const
{
    const std::vector<std::uint32_t> &starts = file(token.file).lineStarts;
    return static_cast<int>(std::ranges::upper_bound(starts, token.begin) - starts.begin());
}

Diagnostic TranslationUnit::diagnosticAt(const Token &token, Severity severity, std::string message) const
{
    const UnitFile &where = file(token.file);
    const int line = lineOf(token);
    std::string_view before =
        std::string_view(where.text).substr(0, token.begin).substr(where.lineStarts[line - 1]);
    before.remove_prefix(before.starts_with(byteOrderMark) ? byteOrderMark.size() : 0);
    const auto column = 1 + std::ranges::count_if(before, std::not_fn(continuesCharacter));
    return {severity, where.path, line, static_cast<int>(column), std::move(message)};
}

void preprocess(const SourceFile &source, const PreprocessorEnvironment &environment, TranslationUnit &unit)
{
    Preprocessor preprocessor(environment, unit);
    preprocessor.read(preprocessor.addFile(source.path, source.text), 0);
}

} // namespace warpglass::compile
