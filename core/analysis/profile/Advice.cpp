#include "core/analysis/profile/Advice.h"

#include "core/base/Wording.h"

#include <fmt/format.h>

#include <algorithm>

namespace warpglass::analysis {
namespace {

// What it takes to be worth a note.
constexpr std::uint64_t wasteFactor = 2;
constexpr std::uint64_t contendingLanes = 16;
constexpr std::uint64_t contendedRequests = 8;
constexpr double divergentShare = 0.25;
constexpr double fewActiveLanes = 24;

double ratio(std::uint64_t part, std::uint64_t whole)
{
    return static_cast<double>(part) / static_cast<double>(whole);
}

std::string opening(const LineTraffic &traffic)
{
    const LineTraffic::Example &example = traffic.example;
    std::string manner = example.isMatrix ? "as a matrix" : "in scattered places";
    if (example.stride) {
        manner = fmt::format("with a stride of {}", *example.stride);
    }
    return fmt::format("This line {} {} {}", traffic.kind == AccessKind::Read ? "reads" : "writes",
                       example.buffer, manner);
}

/// Padding must leave each row as aligned as its accesses need, and be enough to reach another bank.
std::string cureOfConflicts(const LineTraffic::Example &example)
{
    if (example.isMatrix) {
        return "Pad each row to an odd multiple of 16 bytes, such as 72 halves for 64: a matrix's stride "
               "must stay a multiple of 16 bytes.";
    }
    const std::uint32_t bytes = std::max(example.alignment, bankBytes);
    const std::string padding = bytes > example.elementBytes ? countText(bytes, "byte") : "one element";
    return fmt::format("Pad each row by {}, or let neighbouring threads take neighbouring elements.",
                       padding);
}

std::optional<Finding> adviceOn(const LineTraffic &traffic)
{
    Finding note{.location = traffic.location, .buffer = traffic.example.buffer};
    const double cost = ratio(traffic.cost, traffic.requests);
    const double least = ratio(traffic.least, traffic.requests);
    if (traffic.kind == AccessKind::Atomic) {
        if (traffic.requests < contendedRequests || traffic.cost < contendingLanes * traffic.requests) {
            return std::nullopt;
        }
        note.kind = FindingKind::Contention;
        note.message =
            fmt::format("This line makes {} on {}, and {:.3g} lanes of a warp go for the same element, "
                        "where they take turns. Combine the values within the warp or the block first.",
                        countText(traffic.lanes, "atomic update"), note.buffer, cost);
    } else if (traffic.cost < wasteFactor * traffic.least
               || (!traffic.isShared && traffic.example.isMatrix)) {
        return std::nullopt; // For a matrix, the hardware decides which lane moves what.
    } else if (traffic.isShared) {
        note.kind = FindingKind::BankConflict;
        note.message =
            fmt::format("{}, so lanes meet in the same banks: {:.3g} passes per request where {:.3g} would "
                        "do. {}",
                        opening(traffic), cost, least, cureOfConflicts(traffic.example));
    } else {
        note.kind = FindingKind::Uncoalesced;
        note.message =
            fmt::format("{}: {:.3g} sectors per request where {:.3g} would do. Let neighbouring threads, "
                        "along x, take neighbouring elements.",
                        opening(traffic), cost, least);
    }
    return note;
}

std::optional<Finding> adviceOn(const LineCounts &line, const Counts &total)
{
    const std::uint64_t branches = line.counts[Counter::Branches];
    const std::uint64_t divergent = line.counts[Counter::DivergentBranches];
    if (divergent == 0 || ratio(divergent, branches) < divergentShare
        || total.activeLanes() > fewActiveLanes) {
        return std::nullopt;
    }
    return Finding{
        .kind = FindingKind::Divergence,
        .location = line.location,
        .message = fmt::format("This line splits the warp {} of {}, and the parts then take turns. Over the "
                               "whole launch, {:.3g} of 32 lanes are active. Let neighbouring threads take "
                               "the same path.",
                               groupedText(divergent), countText(branches, "time"), total.activeLanes())};
}

} // namespace

std::vector<Finding> adviceOn(std::span<const LineTraffic> traffic, const Profile &profile)
{
    std::vector<Finding> notes;
    const auto keep = [&](std::optional<Finding> note) {
        if (note && note->location) {
            notes.push_back(std::move(*note));
        }
    };
    for (const LineTraffic &ofLine : traffic) {
        keep(adviceOn(ofLine));
    }
    const Counts total = profile.total();
    for (const LineCounts &line : profile.lines) {
        keep(adviceOn(line, total));
    }
    std::ranges::stable_sort(notes, {}, &Finding::location);
    return notes;
}

} // namespace warpglass::analysis
