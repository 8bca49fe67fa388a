#pragma once

#include "core/model/DeviceInfo.h"

#include <QTest>
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <memory>
#include <span>
#include <thread>
#include <vector>

namespace warpglass::test {

struct Suite
{
    const char *name;
    std::unique_ptr<QObject> (*create)();
};

/// Runs the suite that the first argument names, or all of them. Returns the exit status.
int runSuites(const std::vector<Suite> &suites);

/// The device that a GPU suite runs on: WARPGLASS_TEST_DEVICE, else the simulator.
/// Such a suite skips in initTestCase() when the device is missing.
DeviceId deviceUnderTest();

/// A file of the checkout. WARPGLASS_SOURCE_FOLDER names the checkout on another machine.
std::filesystem::path sourcePath(const std::filesystem::path &relative);

} // namespace warpglass::test

/// Ends a suite's file, at global scope.
#define WARPGLASS_SUITE(Class)                                                                               \
    std::unique_ptr<QObject> create##Class()                                                                 \
    {                                                                                                        \
        return std::make_unique<Class>();                                                                    \
    }

/// Fails the test, with the error's message, unless a Result holds a value.
#define VERIFY_OK(result)                                                                                    \
    do {                                                                                                     \
        const auto &verified = (result);                                                                     \
        QVERIFY2(verified.has_value(), verified ? "" : verified.error().message().c_str());                  \
    } while (false)

/// Fails the test, showing the text, unless one std::string contains another.
#define VERIFY_CONTAINS(text, part)                                                                          \
    do {                                                                                                     \
        const std::string searched{std::string_view(text)};                                                  \
        QVERIFY2(searched.find(part) != std::string::npos, searched.c_str());                                \
    } while (false)

namespace QTest {
template <>
inline char *toString(const std::string &text)
{
    return qstrdup(text.c_str());
}
} // namespace QTest
