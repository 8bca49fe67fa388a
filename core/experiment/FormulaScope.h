#pragma once

#include "core/experiment/Experiment.h"
#include "core/formula/Formula.h"

namespace warpglass::experiment {

/// The numbers that the formulas of one launch can name. Each is worked out when it is first asked for, so
/// they may build on each other in any order. It must not outlive what it was made from.
class FormulaScope
{
public:
    /// `kernel` may be null. With it, scalars have the types of its parameters: see integerOf().
    FormulaScope(const Experiment &experiment, const Launch &launch, const KernelInfo *kernel);

    /// For the launch's own texts: an argument hides the experiment's scalar of the same name.
    NameLookup forLaunch();

    /// For texts that all launches share: the experiment's scalars come first.
    NameLookup forExperiment();

    /// For the argument of one parameter, in which that parameter's name means the experiment's scalar.
    NameLookup forArgument(const std::string &parameter);

    Result<LaunchShape> shape();

private:
    Result<FormulaResults> launchValue(const std::string &name);
    Result<FormulaResults> experimentValue(const std::string &name);
    Result<FormulaResults> dimension(const std::string &name);
    Result<std::uint32_t> extent(std::string_view what, const std::string &text, std::size_t axis);
    Result<FormulaResults> argument(const std::string &name, const std::string &text);
    Result<FormulaResults> scalar(const std::string &name, const std::string &text);
    Result<FormulaResults> once(const std::string &key, const std::string &name,
                                const std::function<Result<FormulaResults>()> &compute);
    tl::unexpected<Error> unknown(const std::string &name) const;

    const Experiment &m_experiment;
    const Launch &m_launch;
    const KernelInfo *m_kernel;
    std::map<std::string, Result<FormulaResults>> m_known;
    int m_depth = 0;
};

} // namespace warpglass::experiment
