#pragma once

#include "tests/support/Processes.h"
#include "tests/support/Suite.h"

namespace warpglass::test {

/// The path of a file in tests/programs/cases.
QString programCase(const QString &name);

QByteArray contentsOfCase(const QString &name);

/// The number of the line of a case that ends in `// marker`.
int markedLine(const QString &name, const QString &marker);

/// `warpglass exec --json FLAGS.. CASE -- ARGUMENTS..`
QStringList execWords(const QString &name, const QStringList &flags, const QStringList &arguments = {});

std::string statusOf(const ProgramRun &run);
std::string printedBy(const ProgramRun &run);

} // namespace warpglass::test

/// Fails the test, with the report's message, unless its status is this one.
#define VERIFY_STATUS(run, status)                                                                           \
    QVERIFY2(statusOf(run) == (status), (statusOf(run) + ": " + (run).message() + (run).errors).c_str())
