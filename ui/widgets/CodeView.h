#pragma once

#include <Qsci/qsciscintilla.h>

#include <string_view>

namespace warpglass::ui {

class CudaLexer;

/// Highlighted CUDA with line numbers, in the window's palette and text size. It knows of no document.
class CodeView : public QsciScintilla
{
    Q_OBJECT

public:
    static constexpr int numberMargin = 0;
    static constexpr int markMargin = 1;

    CodeView();

    /// Takes UTF-8 byte for byte, even while read-only.
    void setCode(std::string_view code);

    /// Positions count bytes.
    long caret() const { return SendScintilla(SCI_GETCURRENTPOS); }

    /// As much of this range as there is.
    std::string bytes(long begin, long end) const;

protected:
    /// Called whenever the palette or the text size has changed.
    virtual void restyle();

    /// Replaces `length` bytes.
    void replaceBytes(std::size_t position, std::size_t length, std::string_view text);

private:
    void fitNumberMargin();

    CudaLexer *m_lexer;
};

} // namespace warpglass::ui
