#pragma once

#include <QObject>

#include <set>

namespace warpglass::ui {

class CodeView;

/// Offers CUDA's built-ins while a word is typed, and shows the parameters of the one that is being called.
class CodeCompletion : public QObject
{
    Q_OBJECT

public:
    explicit CodeCompletion(CodeView &editor);

    /// Offers the source's own words too, however little has been typed.
    void complete();

    /// The answer to namesRequested(). It is dropped if the caret has moved on.
    void takeNames(long position, const QStringList &names);

signals:
    /// For the names that the language allows at the caret.
    void namesRequested();

private:
    void followTyping();
    bool offer(const std::string &start, bool withOwnWords);
    bool showList(std::set<std::string> words, const std::string &start);
    bool isAtMember() const;
    void showCallTip();
    std::string wordBefore(long position) const;
    bool isInCode(long position) const;

    CodeView &m_editor;
};

} // namespace warpglass::ui
