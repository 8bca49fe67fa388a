#include "core/platform/OutputCapture.h"

#include "core/platform/Host.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

namespace warpglass::platform {
namespace {

/// The standard streams belong to the process, so their lock does too.
std::mutex standardStreams;

void flushStandardStreams()
{
    std::fflush(stdout);
    std::fflush(stderr);
}

} // namespace

Result<std::unique_ptr<OutputCapture>> OutputCapture::begin()
{
    std::unique_ptr<OutputCapture> capture(new OutputCapture);
    if (!capture->m_output.isActive() || !capture->m_errors.isActive()) {
        return fail(ErrorCode::DriverFailure, "Could not capture printf: " + lastSystemError() + '.');
    }
    return capture;
}

OutputCapture::OutputCapture()
    : m_lock(standardStreams)
    , m_output(STDOUT_FILENO)
    , m_errors(STDERR_FILENO)
{}

OutputCapture::Printed OutputCapture::printed() const
{
    flushStandardStreams();
    Printed printed{m_output.text(), m_errors.text()};
    printed.isCut = printed.output.size() >= fileSizeLimit();
    return printed;
}

OutputCapture::Redirection::Redirection(int stream)
    : m_stream(stream)
    , m_original(fcntl(stream, F_DUPFD_CLOEXEC, 0))
    , m_file(memfd_create("warpglass-output", MFD_CLOEXEC))
{
    flushStandardStreams();
    m_active = m_original.isOpen() && m_file.isOpen() && dup2(m_file.number(), stream) == stream;
}

OutputCapture::Redirection::~Redirection()
{
    if (m_active) {
        flushStandardStreams();
        dup2(m_original.number(), m_stream);
    }
}

std::string OutputCapture::Redirection::text() const
{
    std::string text(std::max<off_t>(lseek(m_file.number(), 0, SEEK_CUR), 0), '\0');
    text.resize(std::max<ssize_t>(pread(m_file.number(), text.data(), text.size(), 0), 0));
    return text;
}

} // namespace warpglass::platform
