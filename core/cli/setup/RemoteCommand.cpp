#include "core/base/Wording.h"
#include "core/cli/Commands.h"
#include "core/cli/Waiter.h"
#include "core/client/remote/Remotes.h"
#include "core/client/remote/WorkerCopy.h"
#include "core/report/Json.h"
#include "core/report/TextTable.h"

#include <fmt/format.h>

namespace warpglass::cli {
namespace {

using client::Remote;

enum class RemoteAction { List, Add, Remove, Copy };

Json remoteJson(const Remote &remote)
{
    return {{"name", remote.name},
            {"command", remote.command},
            {"worker", remote.worker},
            {"idle_seconds", remote.idleSeconds}};
}

std::string tableOf(const std::vector<Remote> &remotes)
{
    TextTable table;
    table.addRow({"Name", "Command", "Worker", "Given back"});
    for (const Remote &remote : remotes) {
        table.addRow({remote.name, remote.command, remote.worker.empty() ? "on the PATH" : remote.worker,
                      remote.idleSeconds == 0 ? "never" : fmt::format("after {} s", remote.idleSeconds)});
    }
    return remotes.empty() ? "" : table.text();
}

class RemoteCommand : public Command
{
public:
    void declare(FlagSet &flags) override
    {
        using enum RemoteAction;
        flags.addChoice(
            {"ACTION", "", "What to do (list). `copy` puts the worker there, and saves the remote"}, m_action,
            std::map<std::string, RemoteAction>{
                {"list", List}, {"add", Add}, {"remove", Remove}, {"copy", Copy}});
        flags.addText({"NAME", "", "What --remote and the window's device list call it"}, m_name);
        flags.addText({"--via", "COMMAND", "How to get there, such as 'ssh login srun --gres=gpu:1'"}, m_via);
        flags.addText({"--worker", "PATH", "Where warpglass-worker is there, if not on the PATH"}, m_worker);
        flags.addInteger({"--idle", "SECONDS", "Give an idle GPU back after this long, or with 0 never (60)"},
                         m_idleSeconds, 0, Remote::mostIdleSeconds);
        flags.setFooter("Example: warpglass remote copy cluster --via 'ssh login srun --gres=gpu:1'\n"
                        "         warpglass run saxpy.cu --remote cluster");
    }

    Result<> execute(Report &report) const override
    {
        const Result<std::string> done = act();
        WARPGLASS_TRY(done);
        const auto remotes = m_remotes.all();
        WARPGLASS_TRY(remotes);
        report.summary = done->empty() ? countText(remotes->size(), "saved remote") + '.' : *done;
        report.sections.push_back(
            sectionWith(tableOf(*remotes), {{"remotes", listOf(*remotes, remoteJson)}}));
        return {};
    }

private:
    /// Says what was done, if anything.
    Result<std::string> act() const
    {
        if (m_action == RemoteAction::List) {
            return "";
        }
        if (m_action == RemoteAction::Remove) {
            WARPGLASS_TRY(m_remotes.remove(m_name));
            return fmt::format("Removed {}.", quotedText(m_name));
        }
        Result<Remote> remote = described();
        WARPGLASS_TRY(remote);
        if (m_action == RemoteAction::Copy) {
            const Result<std::string> worker = copyWorkerTo(*remote);
            WARPGLASS_TRY(worker);
            remote->worker = *worker;
        }
        WARPGLASS_TRY(m_remotes.save(*remote));
        return fmt::format("{} {}.",
                           m_action == RemoteAction::Copy ? "Copied the worker, and saved" : "Saved",
                           quotedText(remote->name));
    }

    /// The saved remote that the flags mean, with their changes, or a new one.
    Result<Remote> described() const
    {
        const auto saved = m_remotes.all();
        WARPGLASS_TRY(saved);
        const auto found = std::ranges::find_if(*saved, [this](const Remote &each) {
            return m_name.empty() ? each.command == m_via : each.name == m_name;
        });
        if (found == saved->end() && !m_via) {
            return fail(ErrorCode::BadArgument, "A new remote needs --via.",
                        "For example: --via 'ssh gpu-box'.");
        }
        Remote remote = found != saved->end() ? *found : Remote{.name = m_name.empty() ? *m_via : m_name};
        remote.command = m_via.value_or(remote.command);
        remote.worker = m_worker.value_or(remote.worker);
        remote.idleSeconds = m_idleSeconds.value_or(remote.idleSeconds);
        return remote;
    }

    static Result<std::string> copyWorkerTo(const Remote &remote)
    {
        const auto options = remote.clientOptions();
        WARPGLASS_TRY(options);
        return Waiter().perform([&options](const Progress &progress) {
            return client::copyWorker(client::workerToCopy(), options->via, progress.stop);
        });
    }

    client::Remotes m_remotes;
    RemoteAction m_action = RemoteAction::List;
    std::string m_name;
    std::optional<std::string> m_via;
    std::optional<std::string> m_worker;
    std::optional<int> m_idleSeconds;
};

} // namespace

std::unique_ptr<Command> makeRemoteCommand()
{
    return std::make_unique<RemoteCommand>();
}

} // namespace warpglass::cli
