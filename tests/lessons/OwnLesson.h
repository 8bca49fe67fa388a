#pragma once

#include <QByteArray>
#include <QMap>

namespace warpglass::test {

/// The files of an instructor's lesson, by name. Its kernel doubles `data`.
QMap<QString, QByteArray> ownLessonFiles();

/// A lesson whose program prints the sum of the squares below its argument.
QMap<QString, QByteArray> ownProgramLessonFiles();

/// That lesson's solution, with `statement` at the start of main().
QByteArray squaresAfter(const QByteArray &statement);

/// The first lesson's kernel, with `statement` in place of the doubling.
QByteArray twiceWith(const QByteArray &statement);

} // namespace warpglass::test
