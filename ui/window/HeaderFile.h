#pragma once

#include "ui/document/Document.h"
#include "ui/window/FileCommands.h"

#include <QWidget>

namespace warpglass::ui {

/// A header that is open for editing.
class HeaderFile
{
public:
    /// It waits for the disk, since whoever asked for a line of the header goes there next.
    static Result<std::unique_ptr<HeaderFile>> load(const QString &path, Settings &settings, QWidget *window);

    HeaderFile(Settings &settings, QWidget *window);

    FileCommands &files() { return m_files; }
    QWidget &notices() { return m_notices; }

    /// From its first edit on, saved or not, its text stands in for the file.
    bool wasEdited() const { return m_document.revision() > 1; }

private:
    Document m_document;
    FileCommands m_files;
    QWidget m_notices;
};

} // namespace warpglass::ui
