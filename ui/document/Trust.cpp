#include "ui/document/Trust.h"

#include "core/experiment/program/ForeignCode.h"
#include "ui/document/SettingsFile.h"

#include <QStandardPaths>

namespace warpglass::ui {
namespace {

SettingsFile answersFile()
{
    constexpr int fileVersion = 1;
    return {QStandardPaths::writableLocation(QStandardPaths::AppDataLocation) + "/trust.ini", fileVersion};
}

} // namespace

void Trust::request(const std::string &sourcePath, const Permit &permit)
{
    using platform::Isolation;
    const std::filesystem::path origin = experiment::foreignOriginOf(sourcePath);
    if (origin.empty()) {
        permit(std::nullopt);
        return;
    }
    const Result<> sandbox = checkIsolation(Isolation());
    const Isolation isolation{sandbox ? Isolation::Kind::Sandbox : Isolation::Kind::LimitsOnly};
    const QString folder = QString::fromStdString(origin);
    if (sandbox || answersFile().value("trusted").toStringList().contains(folder)) {
        permit(isolation);
        return;
    }
    emit questionRaised(QString::fromStdString(origin.filename()),
                        QString::fromStdString(sandbox.error().cause), [=] {
                            answersFile().changeValue("trusted", [&folder](const QVariant &stored) {
                                return stored.toStringList() << folder;
                            });
                            permit(isolation);
                        });
}

} // namespace warpglass::ui
