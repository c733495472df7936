#include "debugger/Movement.h"

#include "debugger/Playback.h"
#include "support/Cases.h"
#include "support/Catch.h"
#include "support/Gpu.h"

#include <set>

namespace convscope {
namespace {

Session playedSession(const Case& data, const std::string& path)
{
    Session session(std::make_shared<const Run>(
        runPath(data, {.name = path, .interpret = true}, validatedDevices())));
    session.goTo({});
    return session;
}

/// Follows the session's unit from where it is, until `see` returns false.
void followUnit(Session& session, const std::function<bool(const Frame&, const Movement&)>& see)
{
    ValueTracker tracker;
    for (Position at = session.selection().position; at.step < session.stepCount(); ++at.step) {
        session.goTo(at);
        const Frame frame = session.frame();
        if (!see(frame, tracker.follow(frame, true)))
            break;
    }
}

/// With integers, a product that was drawn wrongly cannot hide behind rounding.
bool addsUp(const Transfer& transfer)
{
    double total = 0;
    for (size_t i = 0; i < transfer.sources.size(); i += i < transfer.factors ? 2 : 1)
        total += transfer.sources[i].value.number.value()
                 * (i < transfer.factors ? transfer.sources[i + 1].value.number.value() : 1);
    return total == transfer.result.number;
}

} // namespace

TEST_CASE("values that move are those that the kernel loads, multiplies and stores", "[debugger]")
{
    const auto [path, descriptor, flags] =
        GENERATE(Catch::Generators::table<std::string, std::string, Flags>({
            {"direct", "mb1ic2ih4oc1kh3ph1", {}},
            {"direct", "mb1ic2ih4oc1kh2", {{"dtype", "uint8"}, {"input_zero_point", "3"}}},
            {"im2col", "mb1ic1ih4oc2kh3ph1", {}},
            {"local", "mb1ic1ih3oc9kh2", {{"op", "local"}}},
            {"depthwise", "g4mb1ic4ih4oc4kh3ph1", {}},
            {"matmul-mk4", "mb1ic4ih3oc4kh1", {}},
            {"matmul-mk4-dot", "mb1ic4ih3oc4kh2", {{"dtype", "int8"}}},
            {"lds", "mb1ic2ih3oc2kh1", {}},
        }));
    CAPTURE(path, descriptor);
    const Case data = caseOf(descriptor, flags, Fill::Integers);
    Session session = playedSession(data, path);
    std::map<Spot, double> stored;
    std::set<Index> outputs;
    Index products = 0;
    Index wrong = 0;
    followUnit(session, [&](const Frame& frame, const Movement& movement) {
        for (const Transfer& transfer : movement.transfers) {
            if (frame.step.kind == StepKind::Load) {
                const Spot& from = transfer.sources.at(0).spot;
                if (from.kind == Spot::Element && from.index >= 0
                    && frame.unit->outline.buffers[size_t(frame.step.buffer)].type
                           == data.operand(Role(from.owner)).type())
                    wrong +=
                        transfer.result.number != data.operand(Role(from.owner)).at(from.index);
                else if (stored.contains(from))
                    wrong += transfer.result.number != stored[from];
                wrong += transfer.to.kind != Spot::Register || transfer.to.lane() != transfer.lane;
            } else if (transfer.to.is(Role::Output)) {
                outputs.insert(transfer.to.index);
                wrong += transfer.result.number != frame.run->judgement.expected(transfer.to.index);
            } else if (transfer.to.kind == Spot::Cell && transfer.result.number) {
                stored[transfer.to] = *transfer.result.number;
            } else if (transfer.factors > 0) {
                ++products;
                wrong += !addsUp(transfer) || transfer.to.owner != int(ValueKind::Sum)
                         || transfer.sources[0].spot.owner != int(ValueKind::Input)
                         || transfer.sources[1].spot.owner != int(ValueKind::Weight);
            }
        }
        // A jump to the step shows the same factors as stepping to it does.
        const Movement jumped = ValueTracker().follow(frame, false);
        for (size_t i = 0; i < jumped.transfers.size(); ++i) {
            for (size_t j = 0; j < jumped.transfers[i].factors; ++j)
                wrong += jumped.transfers[i].sources[j].value.number
                         != movement.transfers[i].sources[j].value.number;
        }
        CAPTURE(frame.narration);
        REQUIRE(wrong == 0);
        return true;
    });
    CHECK(products > 0);
    CHECK(outputs.size() == session.frame().unit->outline.writes.size());
}

TEST_CASE("a value stays in the register that it was loaded into", "[debugger]")
{
    Session session = playedSession(caseOf("mb1ic1ih6oc1kh3", {}, Fill::Integers), "direct");
    std::vector<Transfer> seen;
    followUnit(session, [&](const Frame&, const Movement& movement) {
        if (const Transfer* const own = movement.transferOf(2))
            seen.push_back(*own);
        return seen.size() < 6;
    });
    REQUIRE(seen.size() == 6);
    CHECK(seen[3].sources[0].spot == Spot::element(Role::Weights, 1));
    CHECK(seen[4].sources[0].spot == Spot::element(Role::Input, 3));
    const Transfer& second = seen[5];
    REQUIRE(second.sources.size() == 3);
    CHECK(second.sources[0].spot == seen[4].to);
    CHECK(second.sources[0].trail == std::vector{Spot::element(Role::Input, 3)});
    CHECK(second.sources[1].spot == seen[3].to);
    CHECK(second.to == seen[2].to);
    CHECK(second.replaced->number == seen[2].result.number);

    // After a jump the factors are still known, and the earlier sum is not made up.
    const Movement alone = ValueTracker().follow(session.frame(), false);
    CHECK(alone.transferOf(2)->sources[0].value.number == second.sources[0].value.number);
    CHECK_FALSE(alone.transferOf(2)->sources[2].value.number);
}

TEST_CASE("a shader's padding comes from no tensor, and its factors come through LDS", "[debugger]")
{
    Session session = playedSession(caseOf("mb1ic2ih4oc2kh1", {}, Fill::Integers), "lds");
    bool masked = false;
    std::vector<Spot> trail;
    followUnit(session, [&](const Frame&, const Movement& movement) {
        const Transfer* const own = movement.transferOf(0);
        masked = masked || (own && !own->sources.empty() && own->sources[0].spot == Spot());
        trail = own && own->factors > 0 ? own->sources[0].trail : trail;
        return trail.empty();
    });
    CHECK(masked);
    REQUIRE(trail.size() == 2);
    CHECK(trail[0] == Spot::element(Role::Input, 0));
    CHECK(session.frame().wording->cell(trail[1].owner, trail[1].index) == "lds[0]");
}

TEST_CASE("playback and a storyboard pass over the same idle steps", "[debugger]")
{
    Session session = playedSession(caseOf("mb1ic2ih6oc3kh3ph1"), "direct");
    const Frame frame = session.frame();
    const std::vector<Index> busy = busySteps(frame);
    REQUIRE(std::ssize(busy) < frame.stepCount());
    for (const Index step : busy) {
        playOn(session, Paces[UsualPace], true);
        REQUIRE(session.selection().position == Position{0, 0, step});
    }
    playOn(session, Paces[UsualPace], false);
    CHECK(session.selection().position == Position{0, 1, 0});

    const Storyboard unit = storyboardOf(frame, busy, Extent::Unit, Paces[UsualPace]);
    CHECK(unit.positions.size() == busy.size());
    CHECK(unit.seconds() == double(busy.size()) / 2);
    const Storyboard phase = storyboardOf(frame, busy, Extent::Phase, Paces[UsualPace]);
    CHECK(phase.positions.back().step < frame.unit->outline.phases[1].firstStep);
    const Storyboard run = storyboardOf(frame, busy, Extent::Run, rowNamed(Paces, "speed", "100"));
    CHECK(run.frames() == ceilDivide(frame.stage().units(), 4));
    CHECK(run.positions.back().unit == frame.stage().units() - 1);
}

TEST_CASE("a storyboard that would be too long says what it leaves out", "[debugger]")
{
    const Frame frame = playedSession(caseOf("mb1ic8ih64oc32kh3ph1"), "direct").frame();
    const std::vector<Index> busy = busySteps(frame);
    const Storyboard unit = storyboardOf(frame, busy, Extent::Unit, Paces[0]);
    CHECK(unit.frames() <= Storyboard::MostFrames);
    CHECK_THAT(unit.text(), mentions("from the first"));
    const Storyboard run = storyboardOf(frame, busy, Extent::Run, Paces[0]);
    CHECK(run.frames() == Storyboard::MostFrames);
    CHECK(run.positions.back().unit == frame.stage().units() - 1);
    CHECK_THAT(run.text(), mentions("evenly spaced"));
}

} // namespace convscope
