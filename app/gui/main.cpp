#include "core/platform/Host.h"
#include "ui/window/MainWindow.h"

#include <QApplication>

namespace {

/// The portable folder brings fonts, because without any all text is empty boxes.
void usePortableFonts()
{
    const std::filesystem::path settings =
        warpglass::platform::programFolder() / "../share/warpglass/fonts/fonts.conf";
    if (std::filesystem::exists(settings) && !qEnvironmentVariableIsSet("FONTCONFIG_FILE")) {
        qputenv("FONTCONFIG_FILE", settings.c_str());
    }
}

} // namespace

int main(int argc, char **argv)
{
    warpglass::platform::surviveFileSizeLimit();
    usePortableFonts();
    const QApplication application(argc, argv);
    QApplication::setApplicationName("warpglass");
    QApplication::setDesktopFileName("org.warpglass.Warpglass");
    QApplication::setApplicationVersion(WARPGLASS_VERSION);

    const warpglass::ui::Theme theme;
    warpglass::ui::Workspace workspace;
    warpglass::ui::MainWindow window(workspace, theme, QApplication::arguments().value(1));
    window.show();
    return QApplication::exec();
}
