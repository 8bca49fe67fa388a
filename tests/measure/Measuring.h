#pragma once

#include "tests/support/Processes.h"
#include "tests/support/Suite.h"

class QTreeView;

namespace warpglass::test {

/// Whether deviceUnderTest() is a GPU, and this computer has none.
bool lacksDeviceUnderTest();

/// Runs `warpglass WORDS.. --device <the one under test> --json`.
ProgramRun runOnDevice(const Terminal &terminal, const QStringList &words);

/// The file of the H200's profile, with another name in it.
QByteArray profileNamed(const QByteArray &name);

/// A table's column from the top down, with | between the cells.
QString columnOf(const QTreeView &table, const QString &title);

} // namespace warpglass::test
