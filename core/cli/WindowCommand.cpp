#include "core/base/Wording.h"
#include "core/cli/Commands.h"
#include "core/platform/Files.h"
#include "core/platform/Host.h"
#include "core/platform/Shell.h"

namespace warpglass::cli {
namespace {

/// The window is a program of its own, so that the commands start quickly and need no graphics libraries.
Result<std::string> windowProgram()
{
    const std::filesystem::path program = platform::programFolder() / "warpglass-gui";
    if (!platform::pathExists(program)) {
        return fail(ErrorCode::Unsupported, "The window is not installed.",
                    "With pip, it is the extra `warpglass[window]`.");
    }
    return program.string();
}

class WindowCommand : public Command
{
public:
    void declare(FlagSet &flags) override
    {
        flags.addText({"FILE", "", "A .cu, .warp.toml or .warplessons file, or a folder, to open"}, m_file);
    }

    Result<> execute(Report & /*report*/) const override
    {
        if (!m_file.empty() && !platform::pathExists(m_file)) {
            return fail(ErrorCode::BadFile, quotedText(m_file) + " is neither a command nor a file.",
                        "See `warpglass --help`.");
        }
        if (!platform::hasDisplay()) {
            return fail(ErrorCode::Unsupported, "There is no display to open the window on.",
                        "`warpglass run FILE` works in a terminal.");
        }
        const auto program = windowProgram();
        WARPGLASS_TRY(program);
        return fail(
            platform::becomeProgram(m_file.empty() ? std::vector{*program} : std::vector{*program, m_file}));
    }

private:
    std::string m_file;
};

/// The server is in app/web.
class WebCommand : public Command
{
public:
    void declare(FlagSet &flags) override
    {
        flags.addText({"FOLDER", "", "Where files are brought in and taken out (the current one)"}, m_folder);
        flags.addInteger({"--port", "N", "The port (any that is free)"}, m_port, 0, 65535);
        flags.addText({"--listen", "ADDRESS", "Let other computers in, without encryption (127.0.0.1)"},
                      m_address);
        flags.addText({"--socket", "FILE", "Serve on a Unix socket, for a proxy that does the logging in"},
                      m_socket);
    }

    Result<> execute(Report & /*report*/) const override
    {
        if (!platform::isFolder(m_folder)) {
            return fail(ErrorCode::BadFile, quotedText(m_folder) + " is not a folder.");
        }
        const auto window = windowProgram();
        WARPGLASS_TRY(window);
        const std::string python = platform::environment("WARPGLASS_PYTHON");
        return fail(
            platform::becomeProgram({python.empty() ? "python3" : python, "-B",
                                     platform::installationFolder() / "share/warpglass/web",
                                     "--window=" + *window, "--folder=" + m_folder, "--address=" + m_address,
                                     "--port=" + std::to_string(m_port), "--socket=" + m_socket}));
    }

private:
    std::string m_folder = ".";
    int m_port = 0;
    std::string m_address = "127.0.0.1";
    std::string m_socket;
};

} // namespace

std::unique_ptr<Command> makeWebCommand()
{
    return std::make_unique<WebCommand>();
}

std::unique_ptr<Command> makeWindowCommand()
{
    return std::make_unique<WindowCommand>();
}

} // namespace warpglass::cli
