#pragma once

#include "core/model/Compilation.h"

#include <QWidget>

namespace warpglass::ui {

class ElidedLabel;
class HeaderView;
struct Workspace;

/// One of the user's headers, read-only and as it was compiled, with the heat margin and the debugger's
/// marks. It opens when a line of a header is picked.
class HeaderPane : public QWidget
{
    Q_OBJECT

public:
    explicit HeaderPane(Workspace &workspace);

signals:
    /// No line of it should stay picked.
    void closed();

private:
    void dismiss();
    const SourceFile *findHeader(const std::string &path) const;
    bool load(const std::string &path);
    void followLine();
    void followCompilation();
    void pickCaretLine(int line);

    Workspace &m_workspace;
    ElidedLabel *m_title;
    HeaderView *m_view;

    SourceFile m_shown;
};

} // namespace warpglass::ui
