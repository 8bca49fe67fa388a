#pragma once

#include "core/model/debug/DebugCommand.h"

#include <QObject>

namespace warpglass::ui {

class Document;
class FileMemory;
struct Splice;

/// The breakpoints and watchpoints of the open experiment. One in the source moves with its line.
class Breakpoints : public QObject
{
    Q_OBJECT

public:
    explicit Breakpoints(Document &document);

    const std::vector<Breakpoint> &all() const { return m_breakpoints; }
    const Breakpoint *at(const SourceLocation &location) const;
    void toggle(const SourceLocation &location);

    /// Adds one if the line has none.
    void setCondition(const SourceLocation &location, std::string condition);

    const std::vector<NamedElement> &watchpoints() const { return m_watchpoints; }
    bool isWatched(const NamedElement &element) const;
    void toggleWatch(const NamedElement &element);

    void clear();

    /// Takes the breakpoints from there when a file is opened, and keeps those of the saved text there.
    void keepIn(FileMemory &memory);

    /// Takes an edit that has been made to a header, or with an empty path to the source.
    void follow(const Splice &splice, std::string_view text, const std::string &header);

signals:
    void changed();

private:
    void recall(const FileMemory &memory);
    void store(FileMemory &memory) const;

    Document &m_document;
    std::vector<Breakpoint> m_breakpoints;
    std::vector<NamedElement> m_watchpoints;
};

} // namespace warpglass::ui
