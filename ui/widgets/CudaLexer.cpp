#include "ui/widgets/CudaLexer.h"

#include "ui/widgets/Theme.h"

namespace warpglass::ui {
namespace {

constexpr const char *cppWords =
    "alignas alignof asm auto bool break case catch char class concept const consteval constexpr constinit "
    "const_cast continue decltype default delete do double else enum explicit extern false float for friend "
    "goto if inline int long mutable namespace new noexcept nullptr operator private protected public "
    "register reinterpret_cast requires return short signed sizeof static static_assert static_cast struct "
    "switch template this throw true try typedef typename union unsigned using virtual void volatile while "
    "size_t ptrdiff_t int8_t int16_t int32_t int64_t uint8_t uint16_t uint32_t uint64_t uint dim3 half half2 "
    "__half __half2 __nv_bfloat16 char2 char3 char4 uchar2 uchar3 uchar4 short2 short3 short4 ushort2 "
    "ushort3 ushort4 int2 int3 int4 uint2 uint3 uint4 float2 float3 float4 double2 double3 double4";

constexpr const char *cudaWords =
    "__global__ __device__ __host__ __shared__ __constant__ __managed__ __restrict__ __forceinline__ "
    "__noinline__ __launch_bounds__ __align__ __grid_constant__ threadIdx blockIdx blockDim gridDim warpSize "
    "__syncthreads __syncthreads_and __syncthreads_or __syncthreads_count __syncwarp __threadfence "
    "__threadfence_block __threadfence_system __shfl_sync __shfl_up_sync __shfl_down_sync __shfl_xor_sync "
    "__ballot_sync __any_sync __all_sync __activemask __match_any_sync __match_all_sync __ldg atomicAdd "
    "atomicSub atomicExch atomicMin atomicMax atomicInc atomicDec atomicCAS atomicAnd atomicOr atomicXor";

/// Scintilla styles code that `#if` rules out as the same code would be, plus this.
constexpr int inactive = QsciLexerCPP::InactiveDefault;

QColor colorOf(int style, const QPalette &palette)
{
    const Colors &colors = Colors::of(palette);
    switch (style) {
    case QsciLexerCPP::Keyword:
        return colors.keyword;
    case QsciLexerCPP::KeywordSet2:
        return colors.builtin;
    case QsciLexerCPP::Number:
        return colors.number;
    case QsciLexerCPP::PreProcessor:
        return colors.directive;
    case QsciLexerCPP::DoubleQuotedString:
    case QsciLexerCPP::SingleQuotedString:
    case QsciLexerCPP::RawString:
    case QsciLexerCPP::UnclosedString:
        return colors.string;
    case QsciLexerCPP::Comment:
    case QsciLexerCPP::CommentLine:
    case QsciLexerCPP::CommentDoc:
    case QsciLexerCPP::CommentLineDoc:
    case QsciLexerCPP::CommentDocKeyword:
    case QsciLexerCPP::CommentDocKeywordError:
    case QsciLexerCPP::PreProcessorComment:
        return colors.comment;
    default:
        return palette.text().color();
    }
}

} // namespace

const char *CudaLexer::keywords(int set) const
{
    if (set == 1) {
        return cppWords;
    }
    return set == 2 ? cudaWords : nullptr;
}

void CudaLexer::restyle(const QPalette &palette, const QFont &font)
{
    setDefaultFont(font);
    setDefaultPaper(palette.base().color());
    setDefaultColor(palette.text().color());
    setFont(font);
    setPaper(palette.base().color());
    setEolFill(false);
    for (int style = Default; style <= EscapeSequence; ++style) {
        // Scintilla knows neither the compiler's macros nor the user's -D, so it cannot tell what is
        // inactive.
        setColor(colorOf(style, palette), style);
        setColor(colorOf(style, palette), style + inactive);
    }
}

} // namespace warpglass::ui
