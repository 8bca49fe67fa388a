#include "core/cli/Flags.h"

#include "core/cli/Commands.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <cmath>
#include <ranges>

namespace warpglass::cli {
namespace {

constexpr const char *exitStatuses =
    "Exit status: 0 fine, 1 the kernel is at fault, 2 the call or a file is wrong, "
    "3 this computer lacks something.";

class HelpCommand : public Command
{
public:
    explicit HelpCommand(std::string text)
        : m_text(std::move(text))
    {}

    void declare(FlagSet & /*flags*/) override {}

    Result<> execute(Report &report) const override
    {
        report.listing = {"help", m_text};
        return {};
    }

private:
    std::string m_text;
};

CLI::Option *described(CLI::Option *option, const Flag &flag)
{
    return option->description(flag.description)
        ->type_name("")
        ->option_text(flag.shape)
        ->envname(flag.environment);
}

/// Gives where the command wants its foreign words, or null.
ForeignWords *declareFlags(Command &command, CLI::App &parser)
{
    FlagSet flags(parser);
    command.declare(flags);
    parser.add_flag("--json")->description("Print one JSON object, on failure too");
    return flags.foreignWords();
}

/// Takes the foreign words out, and leaves the command's own. The parser would take some for misspelt flags.
void setForeignWordsAside(std::vector<std::string> &words, const CLI::App &parser, ForeignWords &foreign)
{
    foreign.asksForJson = asksForJson(words);
    if (const auto dashes = std::ranges::find(words, "--"); dashes != words.end()) {
        foreign.afterDashes.emplace(dashes + 1, words.end());
        words.erase(dashes, words.end());
    }
    std::vector<std::string> own{words.front()};
    bool isValue = false;
    for (const std::string &word : words | std::views::drop(1)) {
        const CLI::Option *option = word.starts_with("--") || word == "-h"
                                        ? parser.get_option_no_throw(word.substr(0, word.find('=')))
                                        : nullptr;
        (isValue || option != nullptr ? own : foreign.unknown).push_back(word);
        isValue = !isValue && option != nullptr && option->get_expected_min() > 0
                  && word.find('=') == std::string::npos;
    }
    words = std::move(own);
}

} // namespace

bool asksForJson(const std::vector<std::string> &words)
{
    return std::ranges::find(words, "--json") < std::ranges::find(words, "--");
}

Result<std::unique_ptr<Command>> parseCommand(std::vector<std::string> words)
{
    CLI::App program("Runs CUDA kernels on a GPU or on a simulator. With no command, it opens the window.",
                     "warpglass");
    program.set_version_flag("--version", "warpglass " WARPGLASS_VERSION);
    std::unique_ptr<Command> window = makeWindowCommand();
    declareFlags(*window, program);
    program.require_subcommand(0, 1);
    std::map<const CLI::App *, std::unique_ptr<Command>> byParser;
    for (const CommandEntry &entry : commands) {
        CLI::App *parser = program.add_subcommand(entry.name, entry.description);
        byParser[parser] = entry.make();
        ForeignWords *foreignWords = declareFlags(*byParser[parser], *parser);
        if (foreignWords != nullptr && !words.empty() && words.front() == entry.name) {
            setForeignWordsAside(words, *parser, *foreignWords);
        }
    }
    program.footer(exitStatuses);
    try {
        std::vector<std::string> reversed(words.rbegin(), words.rend());
        program.parse(reversed);
    } catch (const CLI::CallForVersion &version) {
        return std::make_unique<HelpCommand>(std::string(version.what()) + '\n');
    } catch (const CLI::CallForHelp &) {
        return std::make_unique<HelpCommand>(program.help());
    } catch (const CLI::ParseError &error) {
        const std::vector<CLI::App *> given = program.get_subcommands();
        const std::string name = given.empty() ? "" : given.front()->get_name() + ' ';
        return fail(ErrorCode::BadArgument, std::string(error.what()) + '.',
                    "See `warpglass " + name + "--help`.");
    }
    if (program.get_subcommands().empty()) {
        return window;
    }
    if (const CLI::Option *file = program.get_option("FILE"); !file->empty()) {
        return fail(ErrorCode::BadArgument,
                    "The command must come first, before " + file->results().front() + '.');
    }
    return std::move(byParser.at(program.get_subcommands().front()));
}

void FlagSet::addSwitch(const std::string &name, bool &target, const std::string &description)
{
    m_command.add_flag(name, target, description);
}

void FlagSet::addText(const Flag &flag, std::string &target)
{
    described(m_command.add_option(flag.name, target), flag);
}

void FlagSet::addText(const Flag &flag, std::optional<std::string> &target)
{
    described(m_command.add_option(flag.name, target), flag);
}

void FlagSet::addList(const Flag &flag, std::vector<std::string> &target)
{
    described(m_command.add_option(flag.name, target), flag)->allow_extra_args(false);
}

void FlagSet::addRequired(const Flag &flag, std::string &target)
{
    described(m_command.add_option(flag.name, target), flag)->required();
}

void FlagSet::addRequired(const Flag &flag, std::vector<std::string> &target)
{
    described(m_command.add_option(flag.name, target), flag)->required();
}

void FlagSet::addForeignWords(ForeignWords &target)
{
    m_foreignWords = &target;
}

void FlagSet::setFooter(const std::string &text)
{
    m_command.footer(text);
}

void FlagSet::onInteger(const Flag &flag, const std::function<void(const int &)> &take, int least, int most)
{
    described(m_command.add_option_function<int>(flag.name, take), flag)->check(CLI::Range(least, most));
}

void FlagSet::onReal(const Flag &flag, const std::function<void(const double &)> &take, double least,
                     double most)
{
    // A NaN is outside no range.
    const auto takeNumber = [take, name = flag.name](const double &number) {
        if (std::isnan(number)) {
            throw CLI::ValidationError(name + " takes a number");
        }
        take(number);
    };
    described(m_command.add_option_function<double>(flag.name, takeNumber), flag)
        ->check(CLI::Range(least, most));
}

void FlagSet::onChoice(const Flag &flag, const std::function<void(const std::string &)> &take,
                       const std::vector<std::string> &words)
{
    described(m_command.add_option_function<std::string>(flag.name, take), flag)->check(CLI::IsMember(words));
}

} // namespace warpglass::cli
