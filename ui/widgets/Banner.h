#pragma once

#include "ui/widgets/Theme.h"

#include <QWidget>

#include <functional>

class QHBoxLayout;
class QLabel;

namespace warpglass::ui {

/// A message on a tinted background, with the shape of its tone and perhaps buttons. Hidden while it is
/// empty.
class Banner : public QWidget
{
    Q_OBJECT

public:
    enum class Size { Inline, Headline };

    explicit Banner(Size size = Size::Inline);

    /// Replaces the message, and takes away the buttons of the last one.
    void showMessage(Tone tone, const QString &text, const QString &detail = {});
    void addButton(const QString &label, const std::function<void()> &action);
    void clear();

    /// Adds a bar that moves for as long as this message stands.
    void showProgress();

    Tone tone() const { return m_tone; }

    /// The text followed by the detail.
    QString message() const;

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    void addExtra(QWidget *widget);
    void fitToFont();
    int glyphSize() const;

    Size m_size;
    Tone m_tone = Tone::Neutral;
    QHBoxLayout *m_row;
    QLabel *m_text;
    QLabel *m_detail;
    QList<QWidget *> m_extras;
};

} // namespace warpglass::ui
