#include "core/base/Wording.h"
#include "core/cli/Commands.h"
#include "core/platform/Host.h"
#include "core/platform/Shell.h"

namespace warpglass::cli {
namespace {

class WindowCommand : public Command
{
public:
    void declare(FlagSet &flags) override
    {
        flags.addText({"FILE", "", "A .cu, .warp.toml or .warplessons file, or a folder, to open"}, m_file);
    }

    Result<> execute(Report & /*report*/) const override
    {
        if (std::error_code ignored; !m_file.empty() && !std::filesystem::exists(m_file, ignored)) {
            return fail(ErrorCode::BadFile, quotedText(m_file) + " is neither a command nor a file.",
                        "See `warpglass --help`.");
        }
        if (!platform::hasDisplay()) {
            return fail(ErrorCode::Unsupported, "There is no display to open the window on.",
                        "`warpglass run FILE` works in a terminal.");
        }
        // The window is a program of its own, so that the commands start quickly and need no graphics
        // libraries.
        return fail(platform::becomeProgram(platform::programFolder() / "warpglass-gui", m_file));
    }

private:
    std::string m_file;
};

} // namespace

std::unique_ptr<Command> makeWindowCommand()
{
    return std::make_unique<WindowCommand>();
}

} // namespace warpglass::cli
