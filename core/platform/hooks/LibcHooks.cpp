// Stands before a few functions of the C library in a user's program, and tells the CUDA runtime of them.
//
// - A system call fails on a protected page, where the program's own access would raise a signal. So the
//   runtime has to see such a buffer first.
// - A clock that is read while a kernel may be running is worth a note.
//
// This file is installed as source, and compiled into the stand-in for the user's libcudart, which the loader
// searches before the C library. It includes none of the headers that declare these functions, since those
// may rename them or define them inline.

#include <dlfcn.h>

#include <cstddef>
#include <cstdint>

extern "C" {

void warpglassTouch(const void *address, std::size_t bytes, bool isWrite);
void warpglassReadClock();

/// Calls the C library's function of the caller's name, which has the caller's type.
#define WARPGLASS_FORWARD(function, ...)                                                                     \
    static const auto next = reinterpret_cast<decltype(&(function))>(dlsym(RTLD_NEXT, #function));           \
    return next(__VA_ARGS__)

struct IoVector
{
    void *start;
    std::size_t bytes;
};

// NOLINTBEGIN(readability-identifier-naming)

std::ptrdiff_t read(int file, void *to, std::size_t bytes)
{
    warpglassTouch(to, bytes, true);
    WARPGLASS_FORWARD(read, file, to, bytes);
}

std::ptrdiff_t write(int file, const void *from, std::size_t bytes)
{
    warpglassTouch(from, bytes, false);
    WARPGLASS_FORWARD(write, file, from, bytes);
}

std::ptrdiff_t pread(int file, void *to, std::size_t bytes, std::int64_t offset)
{
    warpglassTouch(to, bytes, true);
    WARPGLASS_FORWARD(pread, file, to, bytes, offset);
}

std::ptrdiff_t pwrite(int file, const void *from, std::size_t bytes, std::int64_t offset)
{
    warpglassTouch(from, bytes, false);
    WARPGLASS_FORWARD(pwrite, file, from, bytes, offset);
}

std::ptrdiff_t writev(int file, const IoVector *parts, int count)
{
    for (int part = 0; part < count; ++part) {
        warpglassTouch(parts[part].start, parts[part].bytes, false);
    }
    WARPGLASS_FORWARD(writev, file, parts, count);
}

std::ptrdiff_t recv(int socket, void *to, std::size_t bytes, int flags)
{
    warpglassTouch(to, bytes, true);
    WARPGLASS_FORWARD(recv, socket, to, bytes, flags);
}

std::ptrdiff_t send(int socket, const void *from, std::size_t bytes, int flags)
{
    warpglassTouch(from, bytes, false);
    WARPGLASS_FORWARD(send, socket, from, bytes, flags);
}

std::size_t fread(void *to, std::size_t size, std::size_t count, void *stream)
{
    warpglassTouch(to, size * count, true);
    WARPGLASS_FORWARD(fread, to, size, count, stream);
}

std::size_t fwrite(const void *from, std::size_t size, std::size_t count, void *stream)
{
    warpglassTouch(from, size * count, false);
    WARPGLASS_FORWARD(fwrite, from, size, count, stream);
}

int clock_gettime(int clockId, void *time)
{
    warpglassReadClock();
    WARPGLASS_FORWARD(clock_gettime, clockId, time);
}

int gettimeofday(void *time, void *zone)
{
    warpglassReadClock();
    WARPGLASS_FORWARD(gettimeofday, time, zone);
}

long clock()
{
    warpglassReadClock();
    WARPGLASS_FORWARD(clock, );
}

// NOLINTEND(readability-identifier-naming)

} // extern "C"
