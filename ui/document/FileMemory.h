#pragma once

#include "ui/document/SettingsFile.h"

#include <memory>

namespace warpglass::ui {

/// What the window remembers of one source from one start to the next, such as its breakpoints. It lies in
/// the user's data folder, so that nothing is written beside a file that was only looked at.
class FileMemory : public QObject
{
    Q_OBJECT

public:
    /// Nothing is kept for an empty path, which stands for a document that is not on disk.
    void setPath(const QString &path);

    QStringList value(const QString &key) const;
    void setValue(const QString &key, const QStringList &value);

signals:
    /// The document was opened, and the values are its own.
    void recalled();

    /// The document was saved, perhaps under a new name. What is to be kept should be set again.
    void saved();

private:
    std::unique_ptr<SettingsFile> m_store;
};

} // namespace warpglass::ui
