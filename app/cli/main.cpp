#include "core/cli/CommandLine.h"
#include "core/platform/Host.h"

#include <QCoreApplication>

int main(int argumentCount, char **arguments)
{
    warpglass::platform::surviveFileSizeLimit();
    // Qt would take flags of its own out of the arguments, so it sees only the program's name.
    int nameOnly = 1;
    const QCoreApplication application(nameOnly, arguments);
    return warpglass::cli::runCommandLine({arguments + 1, arguments + argumentCount});
}
