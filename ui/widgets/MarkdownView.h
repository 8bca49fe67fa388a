#pragma once

#include <QTextBrowser>

namespace warpglass::ui {

/// Markdown in the window's palette and text size. HTML in it stays text.
class MarkdownView : public QTextBrowser
{
    Q_OBJECT

public:
    /// `name` is what a screen reader says.
    explicit MarkdownView(const QString &name);

    /// Pictures are looked for in `folder`. An SVG picture takes the text's size, and its `currentColor` the
    /// text's colour. Another text for the same folder keeps the place.
    void showMarkdown(const QString &markdown, const QString &folder);

    /// Brings the last heading to the top, or as near to it as it goes.
    void scrollToLastHeading();

    /// How a link names a heading: "what-is-found".
    static QString anchorOf(const QString &heading);
    void scrollToHeading(const QString &anchor);

    QVariant loadResource(int type, const QUrl &name) override;

signals:
    /// For any link but one to the web, which the browser opens.
    void linkFollowed(const QUrl &link);

protected:
    void changeEvent(QEvent *event) override;
    void resizeEvent(QResizeEvent *event) override;

private:
    int pictureWidth() const;
    void renderInPlace();
    void scrollTo(const QTextBlock &block);
    void styleTables();
    void render();
    void styleBlock(const QTextBlock &block);
    void styleWords(const QTextBlock &block);

    QString m_markdown;
    int m_renderedPictureWidth = 0; ///< 0 if the text has no picture that follows the width.
};

} // namespace warpglass::ui
