#include "core/cuda/PrintfGuard.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace warpglass::cuda {
namespace {

constexpr std::string_view guardedName = "warpglassPrintf";

constexpr std::string_view guardText = R"(
.visible .global .align 8 .u64 {counter};
.func (.param .b32 result) {name}(.param .b64 format, .param .b64 values)
{{
    .reg .b64 %number;
    .reg .b32 %printed;
    .reg .pred %full;
    .param .b64 formatOut;
    .param .b64 valuesOut;
    .param .b32 resultIn;
    mov.b32 %printed, 0;
    atom.global.add.u64 %number, [{counter}], 1;
    setp.ge.u64 %full, %number, {limit};
    @%full bra done;
    ld.param.b64 %number, [format];
    st.param.b64 [formatOut], %number;
    ld.param.b64 %number, [values];
    st.param.b64 [valuesOut], %number;
    call (resultIn), vprintf, (formatOut, valuesOut);
    ld.param.b32 %printed, [resultIn];
done:
    st.param.b32 [result], %printed;
    ret;
}}
)";

constexpr std::string_view driverName = "vprintf";

/// The next place where the driver's function is named, and is followed by one of `followers`.
std::size_t findName(std::string_view ptx, std::size_t from, std::string_view followers)
{
    for (std::size_t at = ptx.find(driverName, from); at != std::string_view::npos;
         at = ptx.find(driverName, at + 1)) {
        const std::size_t next = ptx.find_first_not_of(" \t\r\n", at + driverName.size());
        const bool standsAlone = at > 0 && std::isspace(static_cast<unsigned char>(ptx[at - 1])) != 0;
        if (standsAlone && next != std::string_view::npos
            && followers.find(ptx[next]) != std::string_view::npos) {
            return at;
        }
    }
    return std::string_view::npos;
}

} // namespace

std::string withGuardedPrintf(std::string_view ptx, std::uint64_t allowedCalls)
{
    const std::size_t declarationEnd = ptx.find(';', findName(ptx, 0, "("));
    if (declarationEnd == std::string_view::npos) {
        return {};
    }
    std::size_t copied = declarationEnd + 1;
    std::string guarded(ptx.substr(0, copied));
    guarded += fmt::format(guardText, fmt::arg("counter", printfCounterSymbol), fmt::arg("name", guardedName),
                           fmt::arg("limit", allowedCalls));
    for (std::size_t call = findName(ptx, copied, ","); call != std::string_view::npos;
         call = findName(ptx, copied, ",")) {
        guarded += ptx.substr(copied, call - copied);
        guarded += guardedName;
        copied = call + driverName.size();
    }
    return guarded.append(ptx.substr(copied));
}

bool fillsPrintfRing(std::string_view output, std::size_t ringBytes)
{
    return static_cast<std::size_t>(std::ranges::count(output, '\n')) >= ringBytes / 256;
}

} // namespace warpglass::cuda
