#include "core/platform/Shell.h"

#include "core/base/Wording.h"
#include "core/platform/Host.h"
#include "core/platform/Process.h"

#include <unistd.h>
#include <wordexp.h>

#include <algorithm>
#include <array>

namespace warpglass::platform {

Result<std::vector<std::string>> splitCommand(const std::string &command)
{
    wordexp_t expansion{};
    std::vector<std::string> words;
    if (wordexp(command.c_str(), &expansion, WRDE_NOCMD) == 0) {
        words.assign(expansion.we_wordv, expansion.we_wordv + expansion.we_wordc);
        wordfree(&expansion);
    }
    if (words.empty()) {
        return fail(ErrorCode::BadArgument, quotedText(command) + " is not a plain command.",
                    "Close every quote, and put |, &, ; and the like in quotes.");
    }
    return words;
}

Result<std::vector<std::string>> splitArguments(const std::string &text)
{
    return text.find_first_not_of(" \t") == std::string::npos ? std::vector<std::string>()
                                                              : splitCommand(text);
}

std::string shellQuoted(const std::string &text)
{
    std::string quoted = "'";
    for (const char letter : text) {
        quoted += letter == '\'' ? R"('\'')" : std::string(1, letter);
    }
    return quoted + '\'';
}

std::string shellScript(const std::string &commands)
{
    return "#!/bin/sh\n" + commands;
}

Error becomeProgram(std::vector<std::string> words)
{
    const std::vector<char *> pointers = pointersTo(words);
    execvp(pointers.front(), pointers.data());
    return {ErrorCode::Unsupported, startError(words.front()).cause};
}

bool hasDisplay()
{
    return std::ranges::any_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"},
                               [](const char *name) { return !environment(name).empty(); });
}

} // namespace warpglass::platform
