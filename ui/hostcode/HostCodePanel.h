#pragma once

#include "core/tools/export/HostProgram.h"
#include "ui/backend/Task.h"

#include <QWidget>

namespace warpglass::ui {

class Banner;
class CodeView;
struct Workspace;

/// The host code that the experiment stands for, kept up to date while it is on show.
class HostCodePanel : public QWidget
{
    Q_OBJECT

public:
    explicit HostCodePanel(Workspace &workspace);

    /// Asks for a place, in a dialog over `over`, and writes the whole program there.
    void askToExport(QWidget *over);

    QSize sizeHint() const override;

private:
    using Maker = std::function<Result<tools::HostProgram>()>;

    void exportTo(const QString &path);

    /// Takes a copy of what it needs, so that any thread may call it.
    Maker programMaker(const QString &fileName) const;
    QString suggestedName() const;
    void refresh();

    Workspace &m_workspace;
    Banner *m_obstacle;
    CodeView *m_code;
    Task m_writing;
};

} // namespace warpglass::ui
