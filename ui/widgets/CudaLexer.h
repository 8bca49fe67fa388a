#pragma once

#include <Qsci/qscilexercpp.h>

namespace warpglass::ui {

/// Highlights C++ and, in a colour of their own, the words that CUDA adds to it.
class CudaLexer : public QsciLexerCPP
{
public:
    using QsciLexerCPP::QsciLexerCPP;

    const char *keywords(int set) const override;

    void restyle(const QPalette &palette, const QFont &font);
};

} // namespace warpglass::ui
