#pragma once

#include "core/data/values/Value.h"
#include "core/experiment/Experiment.h"

#include <set>

namespace warpglass::experiment {

/// The path of each @FILE in a value, at any depth.
std::vector<std::string> dataFilesIn(const Value &value, const std::string &dataFolder);

/// The files that a piece of work reads, so that none of its outputs replaces one.
class InputFiles
{
public:
    enum class Role { Source, Header, Experiment, Lesson, Data, Expectation };

    void add(Role role, const std::string &path);

    /// Its source, the experiment file beside that, and each @FILE.
    void addFilesOf(const Experiment &experiment);
    void addHeadersOf(const Compilation &compilation);

    /// A source or an experiment file and, if it can be read, the files that it names.
    void addStored(const std::string &path);

    /// Without the inputs and the expectations.
    InputFiles withoutData() const;

    std::vector<std::string> paths() const;

    /// Fails if `path` leads to one of the files, however it is spelt or linked.
    Result<> checkOutput(const std::string &path) const;

private:
    void addDataOf(Role role, const std::string &value, const std::string &dataFolder);

    std::set<std::pair<Role, std::string>> m_files;
};

} // namespace warpglass::experiment
