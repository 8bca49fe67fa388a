#include "core/compile/source/LaunchFormulas.h"

#include "core/base/Containers.h"

#include <fmt/format.h>

namespace warpglass::compile {
namespace {

/// A term that a parameter's name stands for.
struct NamedTerm
{
    const Term *term = nullptr;
    std::string name;
};

bool hasPart(const Term &whole, const Term &part)
{
    return isSame(whole, part) || std::ranges::any_of(whole.operands, [&part](const TermPtr &each) {
               return hasPart(*each, part);
           });
}

/// Whether something that went into one also went into the other.
bool shareOrigin(const Term &one, const Term &other)
{
    if (one.operands.empty()) {
        return hasPart(other, one);
    }
    return std::ranges::any_of(one.operands,
                               [&other](const TermPtr &each) { return shareOrigin(*each, other); });
}

/// Writes terms as formulas, which divide without rounding.
class FormulaWriter
{
public:
    explicit FormulaWriter(std::vector<NamedTerm> arguments)
        : m_arguments(std::move(arguments))
    {}

    /// With commas between them. Empty if no argument is in any, or if a formula cannot say one.
    std::string write(std::span<const TermPtr> terms)
    {
        while (terms.size() > 1 && !hasArgument(*terms.back()) && terms.back()->number
               && terms.back()->number->value == 1) {
            terms = terms.first(terms.size() - 1);
        }
        m_hasFailed = std::ranges::none_of(terms, [this](const TermPtr &term) { return hasArgument(*term); });
        const std::string text = listOf(terms);
        return m_hasFailed ? "" : text;
    }

private:
    /// Above the precedence of every operator.
    static constexpr int tightest = 100;

    bool hasArgument(const Term &term) const
    {
        return std::ranges::any_of(m_arguments,
                                   [&term](const NamedTerm &each) { return hasPart(term, *each.term); });
    }

    std::string listOf(std::span<const TermPtr> terms)
    {
        std::string text;
        for (const TermPtr &term : terms) {
            text += (text.empty() ? "" : ", ") + textOf(*term, 0);
        }
        return text;
    }

    /// Where one value is passed for several parameters, the launch has to cover the largest.
    std::string namesFor(const Term &term) const
    {
        std::vector<std::string> names;
        for (const NamedTerm &argument : m_arguments) {
            if (isSame(term, *argument.term)) {
                names.push_back(argument.name);
            }
        }
        const std::string list = fmt::format("{}", fmt::join(names, ", "));
        return names.size() > 1 ? fmt::format("max({})", list) : list;
    }

    /// In brackets if it binds less tightly than `precedence`.
    std::string textOf(const Term &term, int precedence)
    {
        if (std::string names = namesFor(term); !names.empty()) {
            return names;
        }
        if (term.number && !hasArgument(term)) {
            return term.kind == Number::Kind::Floating ? fmt::format("{:#}", term.number->value.toDouble())
                                                       : term.number->value.integerText();
        }
        switch (term.form) {
        case Term::Form::Variable:
        case Term::Form::Cast:
            return conversionText(term, precedence);
        case Term::Form::Operator:
            return operatorText(term, precedence);
        case Term::Form::Call:
            m_hasFailed = m_hasFailed || !isKnownFunction(term.name);
            return fmt::format("{}({})", term.name, listOf(term.operands));
        case Term::Form::Conditional:
            return fmt::format("({} ? {} : {})", textOf(*term.operands[0], 0), textOf(*term.operands[1], 0),
                               textOf(*term.operands[2], 0));
        default:
            m_hasFailed = true;
            return {};
        }
    }

    std::string conversionText(const Term &term, int precedence)
    {
        const Term &operand = *term.operands.front();
        if (term.kind == operand.kind) {
            return textOf(operand, precedence);
        }
        switch (term.kind) {
        case Number::Kind::Boolean:
            return fmt::format("({} != 0)", textOf(operand, tightest));
        case Number::Kind::Floating:
            return fmt::format("(1.0 * {})", textOf(operand, tightest));
        default:
            const bool isWhole = operand.name == "ceil" || operand.name == "floor" || operand.name == "round";
            return isWhole ? textOf(operand, precedence) : fmt::format("trunc({})", textOf(operand, 0));
        }
    }

    std::string operatorText(const Term &term, int precedence)
    {
        m_hasFailed = m_hasFailed || term.name == "&" || term.name == "|" || term.name == "^";
        const int own = precedenceOf(term.name);
        const std::string text = fmt::format("{} {} {}", textOf(*term.operands[0], own), term.name,
                                             textOf(*term.operands[1], own + 1));
        if (term.name == "/" && term.kind != Number::Kind::Floating) {
            return fmt::format("trunc({})", text);
        }
        return own < precedence ? fmt::format("({})", text) : text;
    }

    std::vector<NamedTerm> m_arguments;
    bool m_hasFailed = false;
};

std::vector<NamedTerm> scalarArguments(const WrittenLaunch &launch, const KernelInfo &kernel)
{
    std::vector<NamedTerm> arguments;
    for (std::size_t place = 0; place < std::min(launch.arguments.size(), kernel.parameters.size());
         ++place) {
        if (kernel.parameters[place].type.kind == TypeKind::Scalar) {
            arguments.push_back({launch.arguments[place].get(), kernel.parameters[place].name});
        }
    }
    return arguments;
}

/// The arguments that the dimensions are made of. After `int n = N`, a grid made of N counts as made of n,
/// unless N is passed too.
std::vector<NamedTerm> argumentsIn(const std::vector<TermPtr> &dimensions, const std::vector<NamedTerm> &all)
{
    const auto isUsed = [&dimensions](const Term &term) {
        return std::ranges::any_of(dimensions, [&term](const TermPtr &each) { return hasPart(*each, term); });
    };
    const auto isPassed = [&all](const Term &term) {
        return std::ranges::any_of(all, [&term](const NamedTerm &each) { return isSame(*each.term, term); });
    };
    std::vector<NamedTerm> used;
    for (NamedTerm argument : all) {
        while (!isUsed(*argument.term)
               && (argument.term->form == Term::Form::Variable || argument.term->form == Term::Form::Cast)
               && !isPassed(*argument.term->operands.front())) {
            argument.term = argument.term->operands.front().get();
        }
        if (isUsed(*argument.term)) {
            used.push_back(std::move(argument));
        }
    }
    return used;
}

/// An argument follows only values that one other parameter takes.
std::string argumentFormula(const TermPtr &term, const std::vector<NamedTerm> &all)
{
    std::vector<NamedTerm> others = filtered(all, [&](const NamedTerm &other) {
        const auto isAlike = [&other](const NamedTerm &each) { return isSame(*each.term, *other.term); };
        return !isSame(*term, *other.term) && std::ranges::count_if(all, isAlike) == 1;
    });
    return FormulaWriter(std::move(others)).write({&term, 1});
}

} // namespace

LaunchFormulas formulasOf(const WrittenLaunch &launch, const KernelInfo &kernel)
{
    const std::vector<NamedTerm> all = scalarArguments(launch, kernel);
    std::vector<TermPtr> dimensions{launch.shared};
    dimensions.insert(dimensions.end(), launch.grid.begin(), launch.grid.end());
    dimensions.insert(dimensions.end(), launch.block.begin(), launch.block.end());
    const std::vector<NamedTerm> used = argumentsIn(dimensions, all);
    FormulaWriter writer(used);
    LaunchFormulas formulas{writer.write(launch.grid), writer.write(launch.block),
                            writer.write({&launch.shared, 1})};
    for (std::size_t place = 0; place < kernel.parameters.size(); ++place) {
        const bool isScalar =
            place < launch.arguments.size() && kernel.parameters[place].type.kind == TypeKind::Scalar;
        formulas.arguments.push_back(isScalar ? argumentFormula(launch.arguments[place], all) : "");
    }
    for (const NamedTerm &argument : all) {
        const auto follows = [&argument](const NamedTerm &each) {
            return each.name == argument.name || hasPart(*each.term, *argument.term);
        };
        const bool isFollowed = !formulas.grid.empty() && std::ranges::any_of(used, follows);
        const auto isTied = [&argument](const TermPtr &extent) {
            return shareOrigin(*argument.term, *extent);
        };
        if (!isFollowed && std::ranges::any_of(launch.grid, isTied)) {
            formulas.tiedToGrid.push_back(argument.name);
        }
    }
    return formulas;
}

} // namespace warpglass::compile
