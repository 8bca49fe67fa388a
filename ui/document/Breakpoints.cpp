#include "ui/document/Breakpoints.h"

#include "core/base/Containers.h"
#include "ui/document/Document.h"
#include "ui/document/FileMemory.h"

namespace warpglass::ui {
namespace {

int lineEndsIn(std::string_view text)
{
    return static_cast<int>(std::ranges::count(text, '\n'));
}

} // namespace

Breakpoints::Breakpoints(Document &document)
    : m_document(document)
{
    connect(&document, &Document::replaced, this, &Breakpoints::clear);
    connect(&document, &Document::sourceSpliced, this,
            [this](const Splice &splice) { follow(splice, m_document.experiment().source.text, {}); });
}

const Breakpoint *Breakpoints::at(const SourceLocation &location) const
{
    return findBy(m_breakpoints, location, &Breakpoint::location);
}

void Breakpoints::toggle(const SourceLocation &location)
{
    if (std::erase_if(m_breakpoints, [&location](const Breakpoint &one) { return one.location == location; })
        == 0) {
        m_breakpoints.push_back({location});
    }
    emit changed();
}

void Breakpoints::setCondition(const SourceLocation &location, std::string condition)
{
    std::erase_if(m_breakpoints, [&location](const Breakpoint &one) { return one.location == location; });
    m_breakpoints.push_back({location, std::move(condition)});
    emit changed();
}

bool Breakpoints::isWatched(const NamedElement &element) const
{
    return std::ranges::count(m_watchpoints, element) != 0;
}

void Breakpoints::toggleWatch(const NamedElement &element)
{
    if (std::erase(m_watchpoints, element) == 0) {
        m_watchpoints.push_back(element);
    }
    emit changed();
}

void Breakpoints::clear()
{
    m_breakpoints.clear();
    m_watchpoints.clear();
    emit changed();
}

void Breakpoints::keepIn(FileMemory &memory)
{
    connect(&memory, &FileMemory::recalled, this, [this, &memory] { recall(memory); });
    connect(&memory, &FileMemory::saved, this, [this, &memory] { store(memory); });
    // Queued, because a document that is being replaced, or edited, does not say so until afterwards.
    connect(this, &Breakpoints::changed, this, [this, &memory] { store(memory); }, Qt::QueuedConnection);
}

/// Each is kept as three texts: its line, its header and its condition.
void Breakpoints::recall(const FileMemory &memory)
{
    const QStringList texts = memory.value("breakpoints");
    for (qsizetype at = 0; at + 2 < texts.size(); at += 3) {
        setCondition({std::max(texts[at].toInt(), 1), texts[at + 1].toStdString()},
                     texts[at + 2].toStdString());
    }
}

void Breakpoints::store(FileMemory &memory) const
{
    QStringList texts;
    for (const auto &[location, condition] : m_breakpoints) {
        texts << QString::number(location.line) << QString::fromStdString(location.header)
              << QString::fromStdString(condition);
    }
    if (!m_document.isModified()) {
        memory.setValue("breakpoints", texts);
    }
}

/// An edit that begins before a line's code carries the line along. Lines that it swallows lose theirs.
void Breakpoints::follow(const Splice &splice, std::string_view text, const std::string &header)
{
    if (m_breakpoints.empty()) {
        return;
    }
    const std::string_view before = text.substr(0, splice.position);
    const bool isBeforeCode =
        before.find_first_not_of(" \t", before.rfind('\n') + 1) == std::string_view::npos;
    const int firstMoved = lineEndsIn(before) + (isBeforeCode ? 1 : 2);
    const int removed = lineEndsIn(splice.removed);
    std::erase_if(m_breakpoints, [&](const Breakpoint &one) {
        return one.location.lineIn(header) >= firstMoved && one.location.line < firstMoved + removed;
    });
    for (Breakpoint &breakpoint : m_breakpoints) {
        breakpoint.location.line +=
            breakpoint.location.lineIn(header) >= firstMoved ? lineEndsIn(splice.inserted) - removed : 0;
    }
    emit changed();
}

} // namespace warpglass::ui
