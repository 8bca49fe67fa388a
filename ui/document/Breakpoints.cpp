#include "ui/document/Breakpoints.h"

#include "ui/document/Document.h"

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
    connect(&document, &Document::sourceSpliced, this, &Breakpoints::follow);
}

const Breakpoint *Breakpoints::at(const SourceLocation &location) const
{
    const auto found = std::ranges::find(m_breakpoints, location, &Breakpoint::location);
    return found != m_breakpoints.end() ? &*found : nullptr;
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

/// An edit that begins before a line's code carries the line along. Lines that it swallows lose theirs.
void Breakpoints::follow(const Splice &splice)
{
    if (m_breakpoints.empty()) {
        return;
    }
    const std::string_view before =
        std::string_view(m_document.experiment().source.text).substr(0, splice.position);
    const bool isBeforeCode =
        before.find_first_not_of(" \t", before.rfind('\n') + 1) == std::string_view::npos;
    const int firstMoved = lineEndsIn(before) + (isBeforeCode ? 1 : 2);
    const int removed = lineEndsIn(splice.removed);
    std::erase_if(m_breakpoints, [&](const Breakpoint &one) {
        return one.location.lineInSource() >= firstMoved && one.location.line < firstMoved + removed;
    });
    for (Breakpoint &breakpoint : m_breakpoints) {
        breakpoint.location.line +=
            breakpoint.location.lineInSource() >= firstMoved ? lineEndsIn(splice.inserted) - removed : 0;
    }
    emit changed();
}

} // namespace warpglass::ui
