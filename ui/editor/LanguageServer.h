#pragma once

#include "ui/backend/Task.h"
#include "ui/editor/ClangdConnection.h"

namespace warpglass::ui {

/// Asks clangd about the user's own names. No call waits, and only the latest question is answered.
class LanguageServer
{
public:
    struct Definition
    {
        std::string path; ///< Empty if the name is not the user's.
        int line = 0;     ///< From 1, as the column is.
        int column = 0;
    };

    LanguageServer();

    void findDefinition(CodePlace place, const std::function<void(const Result<Definition> &)> &answer);

    // Nobody asks for these in so many words, so without clangd their answers are just empty.
    void describe(CodePlace place, const std::function<void(const QString &)> &answer);
    void complete(CodePlace place, const std::function<void(const QStringList &)> &answer);

private:
    ClangdConnection m_connection; ///< Only the pool's one thread uses it.
    QThreadPool m_pool;
    Task m_asking{&m_pool};
};

} // namespace warpglass::ui
