#pragma once

#include <QList>
#include <QString>

namespace warpglass::ui {

/// The pages of docs/, which are built into the program.
class Manual
{
public:
    /// The text under one heading.
    struct Section
    {
        QString place; ///< "checks.md#findings".
        QString page;  ///< Its title.
        QString heading;
        QString text;
    };

    Manual();

    /// The first section of each page, in the order to read them.
    QList<Section> contents() const;

    /// The sections that have all these words, in any case. The best come first.
    QList<Section> search(const QString &words) const;

    /// Empty if there is no page of that name.
    static QString markdownOf(const QString &fileName);

private:
    void addPage(const QString &fileName);

    QList<Section> m_sections;
};

} // namespace warpglass::ui
