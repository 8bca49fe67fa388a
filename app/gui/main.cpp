#include "core/platform/Host.h"
#include "ui/backend/Backend.h"
#include "ui/window/WindowList.h"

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
    warpglass::ui::Backend backend;
    warpglass::ui::WindowList windows(backend, theme);
    windows.open(QApplication::arguments().value(1));
    return QApplication::exec();
}
