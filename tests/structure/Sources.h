#pragma once

#include <QMap>
#include <QStringList>

namespace warpglass::test {

/// The text of each source and header below app, core and ui, by its path from the root.
const QMap<QString, QString> &productSources();

/// A C++ text in its parts. Comments are dropped.
struct SplitSource
{
    QString code;        ///< With empty quotes in place of each string and character.
    QStringList strings; ///< What stands between the quotes.
};

SplitSource splitSource(const QString &text);

/// What each `#include` names.
QStringList includesIn(const QString &text);

} // namespace warpglass::test
