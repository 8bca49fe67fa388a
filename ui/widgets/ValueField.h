#pragma once

#include <QLineEdit>

namespace warpglass::ui {

/// A field for a value or a formula. While it is empty it shows the default that applies, tagged as such,
/// and the right arrow key takes that up for editing.
class ValueField : public QLineEdit
{
    Q_OBJECT

public:
    /// `name` is what a screen reader says.
    explicit ValueField(const QString &name);

    /// Leaves the text and the caret alone if the field already says `entered`.
    void showValue(const std::string &entered, const std::string &fallback);

    QSize sizeHint() const override;

signals:
    /// On each keystroke, without the spaces around it.
    void valueEdited(const std::string &text);

protected:
    bool event(QEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;
    void paintEvent(QPaintEvent *event) override;
};

} // namespace warpglass::ui
