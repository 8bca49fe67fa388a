#include "ui/widgets/CodeView.h"

#include "ui/widgets/Controls.h"
#include "ui/widgets/CudaLexer.h"
#include "ui/widgets/Theme.h"

#include <QApplication>
#include <QTimer>

namespace warpglass::ui {

CodeView::CodeView()
    : m_lexer(new CudaLexer(this))
{
    onEvents(this, {QEvent::PaletteChange, QEvent::FontChange},
             [this] { QTimer::singleShot(0, this, &CodeView::restyle); });
    setUtf8(true);
    setFrameShape(QFrame::NoFrame);
    setTabWidth(4);
    setBraceMatching(SloppyBraceMatch);
    setMarginLineNumbers(numberMargin, true);
    setMarginWidth(markMargin, 8);
    setExtraAscent(1);
    setExtraDescent(1);
    setScrollWidth(1);
    setScrollWidthTracking(true);
    setLexer(m_lexer);
    QWidget::setFont({}); // QsciScintilla fixes its font, and would then not hear of a new text size.
    connect(this, &QsciScintilla::linesChanged, this, &CodeView::fitNumberMargin);
    connect(this, &QsciScintillaBase::SCN_ZOOM, this, &CodeView::fitNumberMargin);
    CodeView::restyle();
}

void CodeView::setCode(std::string_view code)
{
    const bool wasReadOnly = isReadOnly();
    setReadOnly(false);
    replaceBytes(0, length(), code);
    setReadOnly(wasReadOnly);
    setScrollWidth(1);
    SendScintilla(SCI_GOTOPOS, 0);
}

std::string CodeView::bytes(long begin, long end) const
{
    begin = std::clamp<long>(begin, 0, length());
    end = std::clamp<long>(end, begin, length());
    std::string text(end - begin, '\0');
    SendScintilla(SCI_GETTEXTRANGE, begin, end, text.data());
    return text;
}

void CodeView::restyle()
{
    zoomTo(0); // Ctrl with the wheel zooms this view alone, until the window's text size is next set.
    const QPalette colours = QApplication::palette();
    const Colors &colors = Colors::of(colours);
    const QColor paper = colours.base().color();
    QFont code(codeFont().families());
    code.setPointSizeF(QApplication::font().pointSizeF() * 1.1);

    m_lexer->restyle(colours, code);
    SendScintilla(SCI_STYLESETBACK, STYLE_DEFAULT, paper);
    setMarginsFont(code);
    setMarginsBackgroundColor(paper);
    setMarginsForegroundColor(blend(paper, colors.muted, 0.8F));
    setCaretForegroundColor(colours.text().color());
    setCaretLineBackgroundColor(blend(paper, colors.accent, 0.07F));
    setSelectionBackgroundColor(blend(paper, colors.accent, 0.28F));
    resetSelectionForegroundColor();
    setMatchedBraceBackgroundColor(blend(paper, colors.accent, 0.22F));
    setMatchedBraceForegroundColor(colours.text().color());
    setUnmatchedBraceBackgroundColor(paper);
    setUnmatchedBraceForegroundColor(colors.error);
    fitNumberMargin();
}

void CodeView::replaceBytes(std::size_t position, std::size_t length, std::string_view text)
{
    SendScintilla(SCI_SETTARGETRANGE, position, static_cast<long>(position + length));
    SendScintilla(SCI_REPLACETARGET, static_cast<uintptr_t>(text.size()), text.empty() ? "" : text.data());
}

void CodeView::fitNumberMargin()
{
    setMarginWidth(numberMargin, QString::number(std::max(lines(), 10)) + '0');
}

} // namespace warpglass::ui
