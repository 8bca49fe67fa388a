#include "ui/editor/ListingPane.h"

#include "ui/document/ExperimentBuilder.h"
#include "ui/editor/ListingView.h"
#include "ui/editor/SourceEditor.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Controls.h"

#include <QBoxLayout>
#include <QTabBar>

namespace warpglass::ui {

ListingPane::ListingPane(ExperimentBuilder &builder, SourceEditor &editor)
    : m_builder(builder)
    , m_editor(editor)
    , m_tabs(named<QTabBar>(tr("Kind of compiled code")))
    , m_caption(new ElidedLabel)
    , m_notice(new Banner)
    , m_view(new ListingView)
{
    m_tabs->setDrawBase(false);
    m_tabs->setTabToolTip(m_tabs->addTab("PTX"),
                          tr("The portable assembly language that the compiler writes"));
    m_tabs->setTabToolTip(m_tabs->addTab("SASS"), tr("The machine code that the GPU runs"));
    QToolButton *close = iconButton(Glyph::Close, tr("Close the compiled code"));
    QBoxLayout *header = boxRow({m_tabs, {m_caption, 1}, close}, 8);
    flushColumn(this, {header, m_notice, {m_view, 1}}, 0);

    connect(close, &QToolButton::clicked, this, &ListingPane::closeRequested);
    connect(m_tabs, &QTabBar::currentChanged, this, &ListingPane::refresh);
    connect(&builder, &ExperimentBuilder::stateChanged, this, &ListingPane::refresh);
    connect(m_view, &ListingView::sourceLinePicked, &editor, &SourceEditor::showLine);
    connect(&editor, &QsciScintilla::cursorPositionChanged, this, [this](int line) {
        if (!isHidden()) {
            m_view->link(line + 1);
        }
    });
}

void ListingPane::setVisible(bool isVisible)
{
    QWidget::setVisible(isVisible);
    refresh();
}

ListingPane::Language ListingPane::language() const
{
    return static_cast<Language>(m_tabs->currentIndex());
}

void ListingPane::refresh()
{
    m_builder.setDisassembling(!isHidden() && language() == Language::Sass);
    if (isHidden()) {
        return;
    }
    const std::shared_ptr<const Compilation> &program = m_builder.program();
    if (!program) {
        m_caption->setText(tr("Nothing has compiled yet"));
    } else if (program != m_builder.compilation()) {
        m_caption->setText(tr("From the last source that compiled"));
    } else {
        m_caption->setText(
            tr("For %1, by NVRTC %2")
                .arg(qtText(toText(program->architecture)), qtText(toText(program->compiler))));
    }
    if (const std::pair wanted(program, language()); wanted != m_shown) {
        m_shown = wanted;
        showProgram();
    }
}

void ListingPane::showProgram()
{
    const auto &[program, language] = m_shown;
    m_notice->clear();
    if (!program) {
        m_view->showListing({}, {});
    } else if (language == Language::Ptx) {
        m_view->showListing(program->image.ptx, program->ptxSourceLines);
    } else {
        m_view->showListing(program->sass.text, program->sass.sourceLines);
        if (!program->sass.whyMissing.empty()) {
            m_notice->showMessage(Tone::Info, qtText(program->sass.whyMissing));
        }
    }
    m_view->link(m_editor.caretPlace().line);
}

} // namespace warpglass::ui
