#pragma once

#include "core/base/Containers.h"

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace CLI { // NOLINT(readability-identifier-naming)
class App;
}

namespace warpglass::cli {

/// How the help shows an option.
struct Flag
{
    std::string name;  ///< "--kernel" or "-o,--output". Without dashes it is a positional word: "FILE".
    std::string shape; ///< What follows the name: "NAME".
    std::string description;
    std::string environment; ///< A variable that stands in for the flag. May be empty.
};

/// The words that a command hands on to others.
struct ForeignWords
{
    std::vector<std::string> unknown; ///< Those that are none of its own flags, in order.
    std::optional<std::vector<std::string>> afterDashes;
    bool asksForJson = false;
};

/// The flags of one command. Each fills in a target, which must outlive parsing, and leaves it alone if it is
/// not given. CLI11 is slow to compile, and this keeps it in one file.
class FlagSet
{
public:
    explicit FlagSet(CLI::App &command)
        : m_command(command)
    {}

    void addSwitch(const std::string &name, bool &target, const std::string &description);
    void addText(const Flag &flag, std::string &target);
    void addText(const Flag &flag, std::optional<std::string> &target);

    /// May be repeated, and takes one word each time.
    void addList(const Flag &flag, std::vector<std::string> &target);

    /// A positional word that must be given, or one or more of them.
    void addRequired(const Flag &flag, std::string &target);
    void addRequired(const Flag &flag, std::vector<std::string> &target);

    /// The target may be of any integer type, or an optional one.
    template <class Target>
    void addInteger(const Flag &flag, Target &target, int least, int most)
    {
        onInteger(flag, [&target](int number) { target = number; }, least, most);
    }

    template <class Target>
    void addReal(const Flag &flag, Target &target, double least, double most)
    {
        onReal(flag, [&target](double number) { target = number; }, least, most);
    }

    /// Takes one of a few words.
    template <class Target, class Value>
    void addChoice(const Flag &flag, Target &target, const std::map<std::string, Value> &choices)
    {
        const auto words = mapped(choices, [](const auto &choice) { return choice.first; });
        onChoice(flag, [&target, choices](const std::string &word) { target = choices.at(word); }, words);
    }

    /// Takes any other word, where that would be a mistake.
    void addForeignWords(ForeignWords &target);
    ForeignWords *foreignWords() const { return m_foreignWords; }

    /// Text for the end of the help.
    void setFooter(const std::string &text);

private:
    void onInteger(const Flag &flag, const std::function<void(const int &)> &take, int least, int most);
    void onReal(const Flag &flag, const std::function<void(const double &)> &take, double least, double most);
    void onChoice(const Flag &flag, const std::function<void(const std::string &)> &take,
                  const std::vector<std::string> &words);

    CLI::App &m_command;
    ForeignWords *m_foreignWords = nullptr;
};

} // namespace warpglass::cli
