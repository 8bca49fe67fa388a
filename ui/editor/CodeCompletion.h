#pragma once

#include <QObject>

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

private:
    void followTyping();
    bool offer(const std::string &start, bool withOwnWords);
    void showCallTip();
    std::string wordBefore(long position) const;
    bool isInCode(long position) const;

    CodeView &m_editor;
};

} // namespace warpglass::ui
