#include "ui/editor/HeaderPane.h"

#include "ui/document/DebugSession.h"
#include "ui/document/Workspace.h"
#include "ui/editor/DebugMarks.h"
#include "ui/editor/HeatMargin.h"
#include "ui/widgets/CodeView.h"
#include "ui/widgets/Controls.h"

#include <QBoxLayout>

namespace warpglass::ui {

class HeaderView : public CodeView
{
public:
    explicit HeaderView(Workspace &workspace)
        : m_heat(new HeatMargin(workspace, *this))
        , m_marks(new DebugMarks(workspace, *this))
    {
        setReadOnly(true);
        setCaretLineVisible(true);
        SendScintilla(SCI_SETCARETLINEVISIBLEALWAYS, 1);
        HeaderView::restyle();
    }

    void showHeader(const SourceFile &header)
    {
        setCode(header.text);
        m_heat->setHeader(header.path);
        m_marks->setHeader(header.path);
    }

protected:
    void restyle() override
    {
        CodeView::restyle();
        setMarginWidth(markMargin, textHeight(0) + 2);
        m_heat->restyle();
        m_marks->restyle();
    }

    /// It is small, and gets its size only after it has been opened at a line.
    void resizeEvent(QResizeEvent *event) override
    {
        CodeView::resizeEvent(event);
        SendScintilla(SCI_VERTICALCENTRECARET);
    }

private:
    HeatMargin *m_heat;
    DebugMarks *m_marks;
};

HeaderPane::HeaderPane(Workspace &workspace)
    : m_workspace(workspace)
    , m_title(new ElidedLabel)
    , m_view(new HeaderView(workspace))
{
    m_view->setAccessibleName(tr("Header"));
    QToolButton *close = iconButton(Glyph::Close, tr("Close the header"));
    auto *titleRow = new QHBoxLayout;
    titleRow->setContentsMargins(8, 0, 0, 0);
    titleRow->addWidget(m_title, 1);
    titleRow->addWidget(close);
    QBoxLayout *layout = flushColumn(this);
    layout->setSpacing(0);
    layout->addLayout(titleRow);
    layout->addWidget(m_view, 1);

    connect(close, &QToolButton::clicked, this, &HeaderPane::dismiss);
    connect(&workspace.document, &Document::replaced, this, &HeaderPane::dismiss);
    connect(&workspace.builder, &ExperimentBuilder::compiled, this, &HeaderPane::followCompilation);
    connect(&workspace.selection, &Selection::linePicked, this, &HeaderPane::followLine);
    connect(m_view, &QsciScintilla::cursorPositionChanged, this, &HeaderPane::pickCaretLine);
}

void HeaderPane::dismiss()
{
    if (!isHidden()) {
        hide();
        emit closed();
    }
}

/// The debugger keeps the text that it began with, whatever has become of the file.
const SourceFile *HeaderPane::findHeader(const std::string &path) const
{
    const experiment::DebugJob *debugged = m_workspace.debugging().job();
    const std::shared_ptr<const Compilation> &compilation = m_workspace.builder.compilation();
    if (debugged == nullptr && !compilation) {
        return nullptr;
    }
    const std::vector<SourceFile> &files = debugged != nullptr ? debugged->files : compilation->deviceFiles;
    const auto found = std::ranges::find(files, path, &SourceFile::path);
    return found != files.end() ? &*found : nullptr;
}

/// False if it is none of the user's headers.
bool HeaderPane::load(const std::string &path)
{
    const SourceFile *header = findHeader(path);
    if (header != nullptr && *header != m_shown) {
        m_shown = *header;
        m_title->setText(tr("%1 (read-only, without its host code)").arg(qtText(fileNameOf(path))));
        m_view->showHeader(m_shown);
    }
    return header != nullptr;
}

void HeaderPane::followLine()
{
    const Selection &picked = m_workspace.selection;
    const SourceLocation location =
        picked.location().header.empty() ? picked.otherLocation() : picked.location();
    if (location.header.empty() || !load(location.header)) {
        return;
    }
    show();
    if (m_view->SendScintilla(QsciScintilla::SCI_LINEFROMPOSITION, m_view->caret()) != location.line - 1) {
        m_view->SendScintilla(QsciScintilla::SCI_GOTOLINE, location.line - 1);
    }
}

void HeaderPane::followCompilation()
{
    if (!isHidden() && !load(m_shown.path)) {
        dismiss();
    }
}

/// Scintilla also reports where followLine() has put the caret, which must not take a race's other line away.
void HeaderPane::pickCaretLine(int line)
{
    const SourceLocation location{line + 1, m_shown.path};
    Selection &selection = m_workspace.selection;
    if (m_view->hasFocus() && location != selection.location() && location != selection.otherLocation()) {
        selection.pickLine(location);
    }
}

} // namespace warpglass::ui
