#include "core/cuda/PrintfGuard.h"

#include "core/base/Text.h"
#include "core/ptx/PtxLexer.h"

#include <fmt/format.h>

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

} // namespace

std::string withGuardedPrintf(std::string_view ptx, std::uint64_t allowedCalls)
{
    if (!contains(ptx, driverName)) {
        return {};
    }
    std::string guarded;
    const char *copied = ptx.data();
    bool isInDeclaration = false;
    for (ptx::PtxLexer lexer(ptx); !lexer.at(ptx::PtxToken::Kind::End);) {
        const std::string_view token = lexer.next().text;
        if (token == driverName && guarded.empty()) {
            isInDeclaration = lexer.at("(");
        } else if (token == ";" && std::exchange(isInDeclaration, false)) {
            guarded.append(copied, token.end());
            guarded += fmt::format(guardText, fmt::arg("counter", printfCounterSymbol),
                                   fmt::arg("name", guardedName), fmt::arg("limit", allowedCalls));
            copied = token.end();
        } else if (token == driverName && lexer.at(",")) {
            guarded.append(copied, token.begin()).append(guardedName);
            copied = token.end();
        }
    }
    return guarded.empty() ? guarded : guarded.append(copied, ptx.end());
}

bool fillsPrintfRing(std::string_view output, std::size_t ringBytes)
{
    return static_cast<std::size_t>(std::ranges::count(output, '\n')) >= ringBytes / 256;
}

} // namespace warpglass::cuda
