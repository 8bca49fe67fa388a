#include "core/model/Finding.h"

namespace warpglass {

std::string_view kindWord(FindingKind kind)
{
    switch (kind) {
    case FindingKind::OutOfBounds:
        return "out-of-bounds";
    case FindingKind::Misaligned:
        return "misaligned";
    case FindingKind::Race:
        return "race";
    case FindingKind::Uninitialized:
        return "uninitialized";
    case FindingKind::Barrier:
        return "barrier";
    case FindingKind::Assert:
        return "assert";
    case FindingKind::Deadlock:
        return "deadlock";
    case FindingKind::Aliasing:
        return "aliasing";
    case FindingKind::WrongMemory:
        return "wrong-memory";
    case FindingKind::ApiError:
        return "api-error";
    case FindingKind::Sampled:
        return "sampled";
    case FindingKind::Leak:
        return "leak";
    case FindingKind::Uncollected:
        return "uncollected";
    case FindingKind::HostTimer:
        return "host-timer";
    case FindingKind::NeedlessCopy:
        return "needless-copy";
    case FindingKind::Overflow:
        return "overflow";
    case FindingKind::Format:
        return "format";
    case FindingKind::DiscardedRead:
        return "discarded-read";
    case FindingKind::Unwritten:
        return "unwritten";
    case FindingKind::DivisionByZero:
        return "division-by-zero";
    case FindingKind::NotANumber:
        return "nan";
    case FindingKind::Unchecked:
        return "unchecked";
    case FindingKind::Uncoalesced:
        return "uncoalesced";
    case FindingKind::BankConflict:
        return "bank-conflict";
    case FindingKind::Divergence:
        return "divergence";
    case FindingKind::Contention:
        return "contention";
    case FindingKind::Fault:
        return "fault";
    }
    return {};
}

bool isAdvice(const Finding &note)
{
    return note.kind == FindingKind::Uncoalesced || note.kind == FindingKind::BankConflict
           || note.kind == FindingKind::Divergence || note.kind == FindingKind::Contention;
}

bool isSameDefect(const Finding &one, const Finding &other)
{
    if (one.launch && other.launch && one.launch->index != other.launch->index) {
        return false;
    }
    const bool sharesLine =
        one.location == other.location || (one.location && one.location == other.otherLocation);
    const bool sharesBuffer = !one.buffer.empty() && one.buffer == other.buffer;
    const bool isAboutLine = one.kind != FindingKind::Unwritten;
    return one.kind == other.kind
           && (one.kind == FindingKind::Deadlock || sharesBuffer || (isAboutLine && sharesLine));
}

} // namespace warpglass
