#pragma once

#include "ui/widgets/Theme.h"

#include <QListView>
#include <QStandardItemModel>

namespace warpglass::ui {

struct Message
{
    Tone tone = Tone::Neutral;
    QString text;
    QString explanation; ///< On a line of its own.
};

/// Messages in full, each with the shape of its tone and on as many lines as it needs.
class MessageList : public QListView
{
    Q_OBJECT

public:
    MessageList();

    void setMessages(const QList<Message> &messages);

    /// Puts a button at the right of one message, for as long as that stands.
    void addButton(int row, const QString &label, const std::function<void()> &action);

    /// What stands there while there are no messages.
    void setEmptyText(const QString &text);

signals:
    /// By a click, or by the arrow keys.
    void picked(int row);

protected:
    void paintEvent(QPaintEvent *event) override;
    void keyPressEvent(QKeyEvent *event) override;

private:
    QStandardItemModel m_model;
    QString m_emptyText;
};

} // namespace warpglass::ui
