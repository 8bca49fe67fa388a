#include "core/api/States.h"
#include "core/base/Containers.h"

namespace warpglass::core {
namespace {

Declaration declarationOf(const std::string &name, const Type &type, std::size_t offset = 0)
{
    Declaration declaration{
        .name = name, .type = type.name, .offset = offset, .size = type.size, .padding = type.paddingBytes()};
    for (const Field &field : type.fields) {
        declaration.fields.push_back(declarationOf(field.name, field.type, field.offset));
    }
    for (const Type &element : type.inner) {
        declaration.element.push_back(declarationOf({}, element));
    }
    return declaration;
}

Diagnostic::Severity publicSeverityOf(Severity severity)
{
    switch (severity) {
    case Severity::Note:
        return Diagnostic::Severity::Note;
    case Severity::Warning:
        return Diagnostic::Severity::Warning;
    case Severity::Error:
        break;
    }
    return Diagnostic::Severity::Error;
}

} // namespace

Program::Program(std::shared_ptr<const State> state)
    : m_state(std::move(state))
{}

bool Program::succeeded() const
{
    return m_state->compilation.succeeded;
}

std::vector<Diagnostic> Program::diagnostics() const
{
    return mapped(m_state->compilation.diagnostics, [](const warpglass::Diagnostic &own) {
        return Diagnostic{publicSeverityOf(own.severity), own.file, own.line, own.column, own.message};
    });
}

std::vector<Signature> Program::kernels() const
{
    std::vector<Signature> signatures;
    for (const KernelInfo &kernel : m_state->compilation.kernels) {
        Signature &signature = signatures.emplace_back(Signature{.name = kernel.name});
        for (const Parameter &parameter : kernel.parameters) {
            signature.parameters.push_back(declarationOf(parameter.name, parameter.type));
        }
    }
    return signatures;
}

const std::string &Program::ptx() const
{
    return m_state->compilation.image.ptx;
}

std::span<const std::byte> Program::cubin() const
{
    return m_state->compilation.image.cubin;
}

} // namespace warpglass::core
