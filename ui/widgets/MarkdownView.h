#pragma once

#include <QTextBrowser>

namespace warpglass::ui {

/// A lesson's Markdown, in the window's palette and text size. HTML in it stays text.
class LessonView : public QTextBrowser
{
    Q_OBJECT

public:
    LessonView();

    /// Pictures are looked for in `folder`. The same text again changes nothing.
    void setLessonText(const QString &markdown, const QString &folder);

    /// Brings the last heading to the top, or as near to it as it goes.
    void scrollToLastHeading();

signals:
    /// A link such as [Threads](show:threads) was followed.
    void placeRequested(const QString &place);

protected:
    void changeEvent(QEvent *event) override;

private:
    void render();
    void styleBlock(const QTextBlock &block);
    void styleWords(const QTextBlock &block);

    QString m_markdown;
};

} // namespace warpglass::ui
