#pragma once

#include "core/base/Error.h"
#include "core/platform/Descriptor.h"

#include <memory>
#include <mutex>

namespace warpglass::platform {

/// Collects what the whole process writes to standard output and standard error while this object lives.
/// Captures take turns.
class OutputCapture
{
public:
    struct Printed
    {
        std::string output;
        std::string errors;
        bool isCut = false; ///< The output met `ulimit -f`.
    };

    static Result<std::unique_ptr<OutputCapture>> begin();

    /// All that has been written so far.
    Printed printed() const;

private:
    /// Points one standard stream at a file in memory, and back again.
    class Redirection
    {
    public:
        explicit Redirection(int stream);
        Redirection(const Redirection &) = delete;
        Redirection &operator=(const Redirection &) = delete;
        ~Redirection();

        bool isActive() const { return m_active; }
        std::string text() const;

    private:
        int m_stream;
        Descriptor m_original;
        Descriptor m_file;
        bool m_active = false;
    };

    OutputCapture();

    std::unique_lock<std::mutex> m_lock;
    Redirection m_output;
    Redirection m_errors;
};

} // namespace warpglass::platform
