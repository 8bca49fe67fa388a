#include "ui/widgets/MarkdownView.h"

#include "ui/widgets/Theme.h"

#include <QAbstractTextDocumentLayout>
#include <QDesktopServices>
#include <QEvent>
#include <QPainter>
#include <QRegularExpression>
#include <QScrollBar>
#include <QSvgRenderer>
#include <QTextBlock>
#include <QTextTable>

#include <utility>

namespace warpglass::ui {
namespace {

bool isCode(const QTextBlock &block)
{
    return block.isValid() && block.blockFormat().hasProperty(QTextFormat::BlockCodeLanguage);
}

} // namespace

MarkdownView::MarkdownView(const QString &name)
{
    setAccessibleName(name);
    setOpenLinks(false);
    setFrameShape(QFrame::NoFrame);
    connect(this, &QTextBrowser::anchorClicked, this, [this](const QUrl &link) {
        if (link.scheme() == "https" || link.scheme() == "http") {
            QDesktopServices::openUrl(link);
        } else {
            emit linkFollowed(link);
        }
    });
}

void MarkdownView::showMarkdown(const QString &markdown, const QString &folder)
{
    const bool isSameFolder = searchPaths() == QStringList(folder);
    setSearchPaths({folder});
    if (std::exchange(m_markdown, markdown) != markdown) {
        isSameFolder ? renderInPlace() : render();
    }
}

void MarkdownView::scrollToLastHeading()
{
    QTextBlock block = document()->lastBlock();
    while (block.isValid() && block.blockFormat().headingLevel() == 0) {
        block = block.previous();
    }
    scrollTo(block);
}

QString MarkdownView::anchorOf(const QString &heading)
{
    return heading.toLower().remove(QRegularExpression(R"([^\w -])")).replace(' ', '-');
}

void MarkdownView::scrollToHeading(const QString &anchor)
{
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
        if (block.blockFormat().headingLevel() > 0 && anchorOf(block.text()) == anchor) {
            scrollTo(block);
            return;
        }
    }
}

QVariant MarkdownView::loadResource(int type, const QUrl &name)
{
    const QVariant resource = QTextBrowser::loadResource(type, name);
    if (!name.path().endsWith(".svg")) {
        QImage picture = QImage::fromData(resource.toByteArray());
        const int room = maximumViewportSize().width() - 3 * fontMetrics().height();
        if (picture.width() > room && room > 0) {
            picture = picture.scaledToWidth(qRound(room * devicePixelRatio()), Qt::SmoothTransformation);
            picture.setDevicePixelRatio(devicePixelRatio());
        }
        return picture;
    }
    QSvgRenderer drawing(
        resource.toByteArray().replace("currentColor", palette().text().color().name().toLatin1()));
    if (!drawing.isValid()) {
        return {};
    }
    m_renderedPictureWidth = pictureWidth();
    const QSizeF size = drawing.viewBoxF().size().scaled(m_renderedPictureWidth, 2 * m_renderedPictureWidth,
                                                         Qt::KeepAspectRatio);
    QImage image((size * devicePixelRatio()).toSize(), QImage::Format_ARGB32_Premultiplied);
    image.fill(Qt::transparent);
    QPainter painter(&image);
    drawing.render(&painter);
    painter.end();
    image.setDevicePixelRatio(devicePixelRatio());
    return image;
}

int MarkdownView::pictureWidth() const
{
    const int line = fontMetrics().height();
    return std::clamp(maximumViewportSize().width() - style()->pixelMetric(QStyle::PM_ScrollBarExtent)
                          - line * 3 / 2,
                      8 * line, 24 * line);
}

void MarkdownView::scrollTo(const QTextBlock &block)
{
    document()->documentLayout()->documentSize(); // Finishes the layout, and with it the scroll bar's range.
    const qreal top = document()->documentLayout()->blockBoundingRect(block).top();
    verticalScrollBar()->setValue(qRound(top - document()->documentMargin()));
}

void MarkdownView::changeEvent(QEvent *event)
{
    QTextBrowser::changeEvent(event);
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::FontChange) {
        renderInPlace();
    }
}

void MarkdownView::resizeEvent(QResizeEvent *event)
{
    QTextBrowser::resizeEvent(event);
    if (m_renderedPictureWidth != 0 && m_renderedPictureWidth != pictureWidth()) {
        renderInPlace();
    }
}

void MarkdownView::renderInPlace()
{
    const int position = verticalScrollBar()->value();
    render();
    document()->documentLayout()->documentSize();
    verticalScrollBar()->setValue(position);
}

void MarkdownView::render()
{
    m_renderedPictureWidth = 0;
    document()->clear(); // Drops the pictures too.
    document()->setMarkdown(m_markdown, QTextDocument::MarkdownFeatures(QTextDocument::MarkdownDialectGitHub)
                                            | QTextDocument::MarkdownNoHTML);
    document()->setDocumentMargin(fontMetrics().height() * 0.6);
    document()->setIndentWidth(fontMetrics().height() * 1.4);
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
        styleBlock(block);
        styleWords(block);
    }
    styleTables();
    moveCursor(QTextCursor::Start);
}

void MarkdownView::styleTables()
{
    for (QTextFrame *frame : document()->rootFrame()->childFrames()) {
        if (auto *table = qobject_cast<QTextTable *>(frame)) {
            QTextTableFormat format = table->format();
            format.setBorderCollapse(true);
            format.setBorderStyle(QTextFrameFormat::BorderStyle_Solid);
            format.setBorderBrush(Colors::of(palette()).border);
            format.setCellPadding(4);
            format.setBottomMargin(fontMetrics().height() * 0.55);
            table->setFormat(format);
        }
    }
}

void MarkdownView::styleBlock(const QTextBlock &block)
{
    const qreal gap = fontMetrics().height() * 0.55;
    QTextBlockFormat format = block.blockFormat();
    const bool isHeading = format.headingLevel() > 0;
    format.setTopMargin(isHeading && block.position() > 0 ? 1.8 * gap : 0);
    const bool isInTable = QTextCursor(block).currentTable() != nullptr;
    format.setBottomMargin(isInTable || (isCode(block) && isCode(block.next())) ? 0 : gap);
    if (isCode(block)) {
        format.setBackground(blend(palette().base().color(), palette().text().color(), 0.07F));
        format.setNonBreakableLines(false);
    } else if (!block.text().contains(QChar::ObjectReplacementCharacter)) {
        format.setLineHeight(110, QTextBlockFormat::ProportionalHeight);
    }
    QTextCursor(block).setBlockFormat(format);
}

void MarkdownView::styleWords(const QTextBlock &block)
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
