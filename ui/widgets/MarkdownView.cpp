#include "ui/lessons/LessonView.h"

#include "ui/widgets/Theme.h"

#include <QAbstractTextDocumentLayout>
#include <QDesktopServices>
#include <QEvent>
#include <QScrollBar>
#include <QTextBlock>

#include <utility>

namespace warpglass::ui {
namespace {

bool isCode(const QTextBlock &block)
{
    return block.isValid() && block.blockFormat().hasProperty(QTextFormat::BlockCodeLanguage);
}

} // namespace

LessonView::LessonView()
{
    setAccessibleName(tr("Lesson text"));
    setOpenLinks(false);
    setFrameShape(QFrame::NoFrame);
    connect(this, &QTextBrowser::anchorClicked, this, [this](const QUrl &link) {
        if (link.scheme() == "show") {
            emit placeRequested(link.path());
        } else if (link.scheme() == "https" || link.scheme() == "http") {
            QDesktopServices::openUrl(link);
        }
    });
}

void LessonView::setLessonText(const QString &markdown, const QString &folder)
{
    setSearchPaths({folder});
    if (std::exchange(m_markdown, markdown) != markdown) {
        render();
    }
}

void LessonView::scrollToLastHeading()
{
    QTextBlock block = document()->lastBlock();
    while (block.isValid() && block.blockFormat().headingLevel() == 0) {
        block = block.previous();
    }
    const qreal top = document()->documentLayout()->blockBoundingRect(block).top();
    verticalScrollBar()->setValue(qRound(top - document()->documentMargin()));
}

void LessonView::changeEvent(QEvent *event)
{
    QTextBrowser::changeEvent(event);
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::FontChange) {
        const int position = verticalScrollBar()->value();
        render();
        verticalScrollBar()->setValue(position);
    }
}

void LessonView::render()
{
    document()->setMarkdown(m_markdown, QTextDocument::MarkdownFeatures(QTextDocument::MarkdownDialectGitHub)
                                            | QTextDocument::MarkdownNoHTML);
    document()->setDocumentMargin(fontMetrics().height() * 0.6);
    document()->setIndentWidth(fontMetrics().height() * 1.4);
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
        styleBlock(block);
        styleWords(block);
    }
    moveCursor(QTextCursor::Start);
}

void LessonView::styleBlock(const QTextBlock &block)
{
    const qreal gap = fontMetrics().height() * 0.55;
    QTextBlockFormat format = block.blockFormat();
    const bool isHeading = format.headingLevel() > 0;
    format.setTopMargin(isHeading && block.position() > 0 ? 1.8 * gap : 0);
    format.setBottomMargin(isCode(block) && isCode(block.next()) ? 0 : gap);
    if (isCode(block)) {
        format.setBackground(blend(palette().base().color(), palette().text().color(), 0.07F));
        format.setNonBreakableLines(false);
    } else {
        format.setLineHeight(110, QTextBlockFormat::ProportionalHeight);
    }
    QTextCursor(block).setBlockFormat(format);
}

void LessonView::styleWords(const QTextBlock &block)
{
    const Colors &colors = Colors::of(palette());
    const int level = block.blockFormat().headingLevel();
    for (QTextLayout::FormatRange range : block.textFormats()) {
        QTextCharFormat &format = range.format;
        format.clearProperty(QTextFormat::FontSizeAdjustment);
        if (isCode(block) || format.fontFixedPitch()) {
            format.setFontFamilies(codeFont().families());
            format.setFontPointSize(fontInfo().pointSizeF() * 0.93);
            format.setForeground(isCode(block) ? palette().text().color() : colors.builtin);
        }
        if (level > 0) {
            format.setFontPointSize(fontInfo().pointSizeF() * (level == 1 ? 1.3 : 1.05));
        }
        if (format.isAnchor()) {
            format.setForeground(colors.keyword);
            format.setFontUnderline(true);
        }
        QTextCursor cursor(block);
        cursor.setPosition(block.position() + range.start);
        cursor.setPosition(block.position() + range.start + range.length, QTextCursor::KeepAnchor);
        cursor.setCharFormat(format);
    }
}

} // namespace warpglass::ui
