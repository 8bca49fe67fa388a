#pragma once

#include "core/platform/Descriptor.h"

#include <chrono>
#include <cstddef>
#include <span>
#include <string>

namespace warpglass::platform {

/// Bytes to and from another process. One thread may read while another writes.
class Stream
{
public:
    /// Takes standard input and output for itself. Whatever is then printed goes to standard error, so that
    /// it cannot get into the stream.
    static Stream takeStandardStreams();

    /// A connected socket. Writing to it after the other end has gone fails, and raises no signal.
    explicit Stream(Descriptor socket);

    /// These wait until all is done. False if the other end has gone.
    bool read(std::span<std::byte> to);
    bool write(std::span<const std::byte> from);

    /// Waits for some bytes, and returns those that have come. Empty if the other end has gone.
    std::string readSome();

    /// Whether read() would find bytes, or the end, within this time.
    bool waitForInput(std::chrono::milliseconds limit);

    /// Makes read() and write() on a socket fail if no byte moves for this long.
    void limitStalls(std::chrono::milliseconds limit);

    /// Tells the other end of a socket that no more will be written. Reading goes on.
    void endWriting();

    /// Ends a socket's stream for both sides, and wakes its reader and writer. Any thread may call it.
    void hangUp();

private:
    Stream(Descriptor input, Descriptor output);

    Descriptor m_input;
    Descriptor m_output; ///< Not open for a socket, which goes both ways.
};

} // namespace warpglass::platform
