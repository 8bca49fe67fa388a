#include "core/compile/source/Term.h"

#include <algorithm>

namespace warpglass::compile {

TermPtr makeTerm(Term term)
{
    constexpr std::size_t maxSize = 500;
    if (term.number) {
        term.kind = term.number->kind;
    }
    for (const TermPtr &operand : term.operands) {
        term.size += operand->size;
    }
    if (term.size > maxSize) {
        term = {.number = term.number, .kind = term.kind};
    }
    return std::make_shared<const Term>(std::move(term));
}

TermPtr opaqueTerm(std::optional<Number> number)
{
    return makeTerm({.number = number});
}

bool isSame(const Term &one, const Term &other)
{
    if (&one == &other || one.form == Term::Form::Opaque || one.form == Term::Form::Variable) {
        return &one == &other;
    }
    return one.form == other.form && one.size == other.size && one.origin == other.origin
           && one.name == other.name
           && std::ranges::equal(one.operands, other.operands,
                                 [](const TermPtr &a, const TermPtr &b) { return isSame(*a, *b); });
}

} // namespace warpglass::compile
