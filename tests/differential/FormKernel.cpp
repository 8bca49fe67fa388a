#include "tests/differential/FormKernel.h"

#include "tests/differential/Values.h"

#include <fmt/format.h>

namespace warpglass::differential {
namespace {

/// An operand with its name in the code.
struct Named : Operand
{
    char name;

    char capital() const { return static_cast<char>(name - 'a' + 'A'); }
    unsigned bytes() const { return type == ptx::DataType::Pred ? 4 : ptx::sizeOf(type); }
    std::string at(unsigned index) const
    {
        return isVector ? name + std::to_string(index) : std::string{name};
    }

    std::string list() const
    {
        std::string text;
        for (unsigned index = 0; index < count; ++index) {
            text += (index == 0 ? "" : ", ") + at(index);
        }
        return isVector ? '{' + text + '}' : text;
    }
};

std::string declare(const Named &operand)
{
    const std::string type =
        operand.type == ptx::DataType::Pred ? "pred" : fmt::format("b{}", 8 * operand.bytes());
    return fmt::format("  .reg .{0} {1}{2};\n"
                       "  .reg .b64 start{3}, own{3}, warp{3};\n"
                       "  ld.param.u64 start{3}, [array{3}];\n"
                       "  mad.wide.u32 warp{3}, first, {4}, start{3};\n"
                       "  mad.wide.u32 own{3}, lane, {4}, warp{3};\n",
                       type, operand.name, operand.isVector ? fmt::format("<{}>", operand.count) : "",
                       operand.capital(), operand.count * operand.bytes());
}

std::string transfer(const Named &operand, bool loads)
{
    std::string text;
    for (unsigned index = 0; index < operand.count; ++index) {
        const std::string place = fmt::format("[own{}+{}]", operand.capital(), index * operand.bytes());
        const std::string value = operand.at(index);
        if (operand.type != ptx::DataType::Pred) {
            text += loads ? fmt::format("  ld.global.b{} {}, {};\n", 8 * operand.bytes(), value, place)
                          : fmt::format("  st.global.b{} {}, {};\n", 8 * operand.bytes(), place, value);
        } else if (loads) {
            text +=
                fmt::format("  ld.global.b32 bit, {};\n  and.b32 bit, bit, 1;\n  setp.ne.b32 {}, bit, 0;\n",
                            place, value);
        } else {
            text += fmt::format("  selp.b32 bit, 1, 0, {};\n  st.global.b32 {}, bit;\n", value, place);
        }
    }
    return text;
}

std::string codeOf(const Description &form, const std::vector<Named> &operands)
{
    std::string code = form.code;
    const bool isSpelling = code.find(' ') == std::string::npos;
    for (const Named &operand : operands) {
        code = replaced(code, fmt::format("{{{}}}", operand.name), operand.list());
        if (isSpelling) {
            code += (operand.name == 'd' ? " " : ", ") + operand.list();
        }
    }
    return "  " + replaced(code, "; ", ";\n  ") + ";\n";
}

} // namespace

std::string formKernel(const std::string &symbol, const Description &form)
{
    std::vector<Named> operands{{form.output, 'd'}};
    for (const Operand &input : form.inputs) {
        operands.push_back({input, std::string_view("dabce").at(operands.size())});
    }
    std::string parameters;
    std::string body = fmt::format(
        "  .reg .pred p, q;\n  .reg .b16 h<16>;\n  .reg .b32 r<16>, lane, first, bit;\n  .reg .b64 w<16>;\n"
        "  .shared .align 32 .b8 tile[2048];\n"
        "  mov.u32 lane, %tid.x;\n  mov.u32 first, %ctaid.x;\n  mul.lo.u32 first, first, {};\n",
        formThreads);
    for (const Named &operand : operands) {
        parameters += fmt::format("{}.param .u64 array{}", parameters.empty() ? "" : ", ", operand.capital());
        body += declare(operand) + (operand.name == 'd' ? "" : transfer(operand, true));
    }
    body += codeOf(form, operands);
    if (form.code.find("ownD") == std::string::npos && form.code.find("warpD") == std::string::npos) {
        body += transfer(operands[0], false);
    }
    return fmt::format(".visible .entry {}({})\n{{\n{}  ret;\n}}\n", symbol, parameters, body);
}

} // namespace warpglass::differential
