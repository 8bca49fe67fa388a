#include "ui/manual/Manual.h"

#include "ui/widgets/MarkdownView.h"

#include <QDir>
#include <QTextBlock>

#include <algorithm>

namespace warpglass::ui {

Manual::Manual()
{
    QStringList pages{"window.md",   "debugger.md", "checks.md",      "programs.md",     "source.md",
                      "values.md",   "data.md",     "experiments.md", "measuring.md",    "remote.md",
                      "workshop.md", "lessons.md",  "grading.md",     "command-line.md", "python.md",
                      "browser.md",  "install.md"};
    pages += QDir(":/docs").entryList({"*.md"});
    pages.removeDuplicates();
    std::ranges::for_each(pages, std::bind_front(&Manual::addPage, this));
}

QList<Manual::Section> Manual::contents() const
{
    QList<Section> first = m_sections;
    first.removeIf([](const Section &section) { return section.place.contains('#'); });
    return first;
}

QList<Manual::Section> Manual::search(const QString &words) const
{
    const QStringList wanted = words.simplified().split(' ');
    QList<Section> found = m_sections;
    found.removeIf([&wanted](const Section &section) {
        return !std::ranges::all_of(wanted, [&section](const QString &word) {
            return section.text.contains(word, Qt::CaseInsensitive);
        });
    });
    std::ranges::stable_sort(found, std::greater(), [&wanted](const Section &section) {
        return std::pair(section.heading.contains(wanted.front(), Qt::CaseInsensitive),
                         section.text.count(wanted.front(), Qt::CaseInsensitive));
    });
    return found;
}

QString Manual::markdownOf(const QString &fileName)
{
    QFile file(":/docs/" + fileName);
    return file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
}

void Manual::addPage(const QString &fileName)
{
    QTextDocument document;
    document.setMarkdown(markdownOf(fileName),
                         QTextDocument::MarkdownFeatures(QTextDocument::MarkdownDialectGitHub)
                             | QTextDocument::MarkdownNoHTML);
    const QString title = document.begin().text();
    for (QTextBlock block = document.begin(); block.isValid(); block = block.next()) {
        if (block == document.begin()) {
            m_sections.append({fileName, title, title});
        } else if (block.blockFormat().headingLevel() > 0) {
            m_sections.append({fileName + '#' + MarkdownView::anchorOf(block.text()), title, block.text()});
        }
        m_sections.back().text += block.text() + '\n';
    }
}

} // namespace warpglass::ui
