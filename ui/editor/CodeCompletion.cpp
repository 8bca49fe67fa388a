#include "ui/editor/CodeCompletion.h"

#include "ui/editor/BuiltIns.h"
#include "ui/widgets/CodeView.h"

#include <QRegularExpression>
#include <Qsci/qscilexercpp.h>

#include <fmt/format.h>

namespace warpglass::ui {
namespace {

using Sci = QsciScintillaBase;

constexpr std::size_t lettersBeforeOffering = 3;

/// How far from the caret, in bytes, a call's parenthesis and the source's own words are looked for.
constexpr long callReach = 1000;
constexpr long wordReach = 100'000;

/// Where the parameter with this number starts and ends in a declaration. The last takes any further ones.
std::pair<std::size_t, std::size_t> parameterRange(std::string_view declaration, int number)
{
    std::size_t start = declaration.find('(') + 1;
    for (; number > 0 && declaration.find(',', start) != std::string_view::npos; --number) {
        start = declaration.find(',', start) + 2;
    }
    return {start, declaration.find_first_of(",)", start)};
}

std::set<std::string> builtInWords()
{
    std::set<std::string> words;
    for (const BuiltIn &builtIn : builtIns()) {
        const std::string_view name = builtIn.name();
        if (name.ends_with("Idx") || name.ends_with("Dim")) {
            words.insert({fmt::format("{}.x", name), fmt::format("{}.y", name), fmt::format("{}.z", name)});
        } else {
            words.emplace(name);
        }
    }
    return words;
}

} // namespace

CodeCompletion::CodeCompletion(CodeView &editor)
    : QObject(&editor)
    , m_editor(editor)
{
    editor.setCallTipsStyle(QsciScintilla::CallTipsNone);
    editor.SendScintilla(Sci::SCI_AUTOCSETSEPARATOR, ' ');
    editor.SendScintilla(Sci::SCI_AUTOCSETMAXHEIGHT, 8);
    editor.SendScintilla(Sci::SCI_CALLTIPUSESTYLE, 0);
    connect(&editor, &Sci::SCN_CHARADDED, this, &CodeCompletion::followTyping);
}

void CodeCompletion::complete()
{
    m_editor.setFocus();
    if (!offer(wordBefore(m_editor.caret()), true)) {
        showCallTip();
    }
    emit namesRequested();
}

void CodeCompletion::takeNames(long position, const QStringList &names)
{
    const std::string start = wordBefore(position);
    // A name that is whole needs no list, which would take the Return key for itself.
    if (position != m_editor.caret() || !m_editor.hasFocus() || names.isEmpty()
        || names.contains(QString::fromStdString(start))) {
        return;
    }
    std::set<std::string> words = isAtMember() ? std::set<std::string>() : builtInWords();
    for (const QString &name : names) {
        if (findBuiltIn(name.toStdString()) == nullptr && !name.contains(' ')) {
            words.insert(name.toStdString());
        }
    }
    showList(std::move(words), start);
}

bool CodeCompletion::isAtMember() const
{
    const long start = m_editor.SendScintilla(Sci::SCI_WORDSTARTPOSITION, m_editor.caret(), 1L);
    const std::string before = m_editor.bytes(start - 2, start);
    return (before.ends_with('.') || before == "->") && isInCode(start - 1);
}

void CodeCompletion::followTyping()
{
    const long caret = m_editor.caret();
    const std::string word = wordBefore(caret);
    // A word that is whole needs no list, which would take the Return key for itself.
    const bool isWanted = word.size() >= lettersBeforeOffering && findBuiltIn(word) == nullptr
                          && m_editor.SendScintilla(Sci::SCI_WORDENDPOSITION, caret, 1L) == caret
                          && isInCode(caret - 1);
    if (!isWanted || !offer(word, false)) {
        m_editor.cancelList();
        showCallTip();
    }
    if (isWanted || isAtMember()) {
        emit namesRequested();
    }
}

bool CodeCompletion::offer(const std::string &start, bool withOwnWords)
{
    std::set<std::string> words = builtInWords();
    if (withOwnWords) {
        const long caret = m_editor.caret();
        const QString nearby = QString::fromStdString(m_editor.bytes(caret - wordReach, caret + wordReach));
        for (const QRegularExpressionMatch &match :
             QRegularExpression(R"(\b[A-Za-z_]\w+)").globalMatch(nearby)) {
            words.insert(match.captured().toStdString());
        }
    }
    return showList(std::move(words), start);
}

bool CodeCompletion::showList(std::set<std::string> words, const std::string &start)
{
    std::erase_if(words, [&](const std::string &word) { return word == start || !word.starts_with(start); });
    if (!words.empty()) {
        const std::string list = fmt::format("{}", fmt::join(words, " "));
        m_editor.SendScintilla(Sci::SCI_AUTOCSHOW, static_cast<uintptr_t>(start.size()), list.c_str());
    }
    return !words.empty();
}

void CodeCompletion::showCallTip()
{
    const long caret = m_editor.caret();
    int depth = 0;
    int commas = 0;
    for (long position = caret - 1; position >= std::max(caret - callReach, 0L); --position) {
        const auto character = static_cast<char>(m_editor.SendScintilla(Sci::SCI_GETCHARAT, position));
        if (!QByteArrayView("()[],;{}").contains(character) || !isInCode(position)) {
            continue;
        }
        if (character == ';' || character == '{' || character == '}') {
            break;
        }
        commas += character == ',' && depth == 0 ? 1 : 0;
        depth += static_cast<int>(character == ')' || character == ']')
                 - static_cast<int>(character == '(' || character == '[');
        if (depth >= 0) {
            continue;
        }
        const std::string name = wordBefore(position);
        if (const BuiltIn *function = findBuiltIn(name); function != nullptr && function->isFunction()) {
            const std::string tip = fmt::format("{}\n{}", function->declaration, function->summary);
            const auto [start, end] = parameterRange(function->declaration, commas);
            m_editor.SendScintilla(Sci::SCI_CALLTIPSHOW, static_cast<uintptr_t>(position - name.size()),
                                   tip.c_str());
            m_editor.SendScintilla(Sci::SCI_CALLTIPSETHLT, start, static_cast<long>(end));
            return;
        }
        // The caret is in some other bracket, which may itself be in a call.
        depth = 0;
        commas = 0;
    }
    m_editor.SendScintilla(Sci::SCI_CALLTIPCANCEL);
}

std::string CodeCompletion::wordBefore(long position) const
{
    return m_editor.bytes(m_editor.SendScintilla(Sci::SCI_WORDSTARTPOSITION, position, 1L), position);
}

bool CodeCompletion::isInCode(long position) const
{
    // What has only just been typed has no style yet.
    if (const long styled = m_editor.SendScintilla(Sci::SCI_GETENDSTYLED); styled <= position) {
        const long line = m_editor.SendScintilla(Sci::SCI_LINEFROMPOSITION, styled);
        m_editor.SendScintilla(Sci::SCI_COLOURISE, m_editor.SendScintilla(Sci::SCI_POSITIONFROMLINE, line),
                               position + 1);
    }
    const long style = m_editor.SendScintilla(Sci::SCI_GETSTYLEAT, position) % QsciLexerCPP::InactiveDefault;
    return style == QsciLexerCPP::Identifier || style == QsciLexerCPP::Operator
           || style == QsciLexerCPP::KeywordSet2;
}

} // namespace warpglass::ui
