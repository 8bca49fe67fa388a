#include "ui/manual/ManualWindow.h"

#include "ui/widgets/Controls.h"
#include "ui/widgets/MarkdownView.h"

#include <QGridLayout>
#include <QLineEdit>
#include <QListWidget>
#include <QShortcut>

namespace warpglass::ui {

ManualWindow::ManualWindow(QWidget *parent)
    : QDialog(parent)
    , m_search(textField(tr("Search the manual")))
    , m_list(named<QListWidget>(tr("Pages")))
    , m_view(new MarkdownView(tr("Manual")))
{
    setWindowTitle(tr("Warpglass Manual"));
    m_search->setClearButtonEnabled(true);
    m_list->setFrameShape(QFrame::NoFrame);
    m_list->setWordWrap(true);
    m_list->setSpacing(2);
    m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    auto *layout = new QGridLayout(this);
    layout->addWidget(m_search, 0, 0);
    layout->addWidget(m_list, 1, 0);
    layout->addWidget(m_view, 0, 1, 2, 1);
    layout->setColumnStretch(0, 1);
    layout->setColumnStretch(1, 3);
    resize((QSize(60, 40) * fontMetrics().height()).boundedTo(parent->window()->size() * 0.9));

    connect(m_search, &QLineEdit::textChanged, this, &ManualWindow::list);
    connect(new QShortcut(QKeySequence::Find, this), &QShortcut::activated, m_search,
            qOverload<>(&QWidget::setFocus));
    connect(m_list, &QListWidget::currentItemChanged, this, [this](const QListWidgetItem *item) {
        if (item != nullptr) {
            turnTo(item->data(Qt::UserRole).toString());
        }
    });
    connect(m_view, &MarkdownView::linkFollowed, this, [this](const QUrl &link) {
        showPlace((link.path().isEmpty() ? m_place.section('#', 0, 0) : QString()) + link.toString());
    });
    list();
}

void ManualWindow::showPlace(const QString &place)
{
    show();
    activateWindow();
    m_search->clear();
    for (int row = 0; row < m_list->count(); ++row) {
        if (m_list->item(row)->data(Qt::UserRole) == place.section('#', 0, 0)) {
            m_list->setCurrentRow(row);
            turnTo(place);
        }
    }
}

QString ManualWindow::placeFor(const QWidget *widget)
{
    for (; widget != nullptr; widget = widget->parentWidget()) {
        if (const QVariant place = widget->property("manualPlace"); place.isValid()) {
            return place.toString();
        }
    }
    return "window.md";
}

void ManualWindow::list()
{
    const bool isSearch = !m_search->text().trimmed().isEmpty();
    m_list->clear();
    for (const Manual::Section &section :
         isSearch ? m_manual.search(m_search->text()) : m_manual.contents()) {
        auto *item = new QListWidgetItem(
            section.heading == section.page ? section.page : section.page + " › " + section.heading, m_list);
        item->setData(Qt::UserRole, section.place);
    }
    if (m_list->count() == 0) {
        (new QListWidgetItem(tr("No page has these words."), m_list))->setFlags({});
    } else if (isSearch) {
        m_list->setCurrentRow(0);
    }
    markWords();
}

void ManualWindow::turnTo(const QString &place)
{
    m_place = place;
    m_view->showMarkdown(Manual::markdownOf(place.section('#', 0, 0)), ":/docs");
    m_view->moveCursor(QTextCursor::Start);
    m_view->scrollToHeading(place.section('#', 1));
    markWords();
}

void ManualWindow::markWords()
{
    QTextCharFormat tint;
    tint.setBackground(blend(palette().base().color(), Colors::of(palette()).warning, 0.3F));
    QList<QTextEdit::ExtraSelection> marks;
    for (const QString &word : m_search->text().split(' ', Qt::SkipEmptyParts)) {
        for (QTextCursor found = m_view->document()->find(word); !found.isNull();
             found = m_view->document()->find(word, found)) {
            marks.append({found, tint});
        }
    }
    m_view->setExtraSelections(marks);
}

} // namespace warpglass::ui
