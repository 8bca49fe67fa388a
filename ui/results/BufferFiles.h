#pragma once

#include "core/data/tables/TableOptions.h"
#include "ui/widgets/Images.h"

#include <QObject>

namespace warpglass::ui {

struct Workspace;

/// Brings data files and images into buffers, and writes buffers out.
class BufferFiles : public QObject
{
    Q_OBJECT

public:
    /// Dialogs open over `parent`.
    BufferFiles(Workspace &workspace, QWidget *parent);

    /// By its extension alone.
    static bool canImport(const QString &path);

    void askToImport(const std::string &buffer);

    /// Makes the file the buffer's fill, once it is known to fit. Otherwise nothing changes. A table
    /// that is ambiguous is shown to the user first.
    void import(const std::string &buffer, const QString &path);

    /// Shows how the table that a value such as `@a.csv` names is read, and lets the user change that.
    void previewTable(const std::string &buffer, const std::string &value);

    void askToExport(const Buffer &buffer);

private:
    std::optional<Type> elementOf(const std::string &buffer) const;
    void importData(const std::string &buffer, const QString &path, const Type &element,
                    const TableOptions &options);
    void askHowToRead(const std::string &buffer, const QString &path, const Type &element,
                      const TableOptions &options);
    void importImage(const std::string &buffer, const QString &path, const Type &element);
    void storeImage(const std::string &buffer, const QString &path, const QImage &image, const Type &element,
                    ImageChannels channels);
    void fillFrom(const std::string &buffer, const QString &path, const QString &shape,
                  const TableOptions &options = {});

    Workspace &m_workspace;
    QWidget *m_parent;
};

} // namespace warpglass::ui
