#include "analysis/checks/Owners.h"

#include "analysis/checks/Races.h"
#include "tensor/Memory.h"

#include <fmt/core.h>

namespace convscope {

void Footprint::observe(const Scene& scene, const Step& step)
{
    const Buffer& buffer = scene.buffers[size_t(step.buffer)];
    if (!buffer.isGlobal() || !buffer.written)
        return;
    const bool stores = step.kind == StepKind::Store;
    std::unordered_map<Index, size_t>& indices = m_indices[step.buffer];
    for (const Access& access : step.accesses) {
        if (!buffer.holds(access.address))
            continue;
        const Touch now{step.buffer, access.address, scene.position.step,
                        access.lane, step.line,      access.value,
                        stores,      stores,         step.atomic};
        const auto [entry, isNew] = indices.try_emplace(access.address, m_touches.size());
        if (isNew) {
            m_touches.push_back(now);
            continue;
        }
        Touch& touch = m_touches[entry->second];
        const bool storesOnly = touch.storesOnly && stores && sameBits(touch.value, access.value);
        touch = stores ? now : touch;
        touch.storesOnly = storesOnly;
    }
}

void Owners::claim(Scene& scene, const Footprint& footprint)
{
    for (const Footprint::Touch& touch : footprint.touches()) {
        Table& table = m_tables[touch.buffer];
        if (!table.owners)
            table.owners = std::reinterpret_pointer_cast<Owner>(
                allocateZeros(size_t(scene.buffers[size_t(touch.buffer)].size) * sizeof(Owner)));
        Owner& owner = table.owners.get()[touch.address];

        if (owner.unitPlusOne == 0) {
            table.used.push_back(touch.address);
        } else if (owner.atomic && touch.atomic) {
            owner.contested = owner.contested || (owner.stores && touch.stores);
        } else if (owner.stores || touch.stores) {
            const bool same =
                owner.storesOnly && touch.storesOnly && sameBits(owner.value, touch.value);
            owner.contested = owner.contested || !same;
            scene.position.step = touch.step;
            scene.report(
                same ? FindingKind::SameValueRace : FindingKind::Race, touch.line, touch.buffer,
                touch.address, {touch.lane, int(owner.lane)}, [&](const Wording& wording) {
                    return fmt::format("{} {} {}, and {} {} it at {}. Nothing orders two {}s.{}",
                                       scene.actor(touch.lane, scene.position.unit),
                                       touch.stores ? "stores to" : "loads",
                                       wording.cell(touch.buffer, touch.address),
                                       scene.actor(owner.lane, owner.unitPlusOne - 1),
                                       owner.stores ? "stores to" : "loads",
                                       wording.line({int(owner.line), touch.line.file}),
                                       scene.program.info().unitNoun,
                                       same ? " Both store the same value." : "");
                });
        }
        if (!owner.stores && (owner.unitPlusOne == 0 || touch.stores)) {
            owner = {touch.value,
                     std::uint32_t(scene.position.unit + 1),
                     std::uint32_t(touch.lane),
                     std::uint32_t(touch.line.number),
                     touch.stores,
                     touch.storesOnly,
                     touch.atomic,
                     owner.contested};
        }
    }
}

std::optional<Owners::Stored> Owners::storedAt(int buffer, Index address) const
{
    const auto table = m_tables.find(buffer);
    if (table == m_tables.end() || !table->second.owners.get()[address].stores)
        return std::nullopt;
    const Owner& owner = table->second.owners.get()[address];
    return Stored{owner.unitPlusOne - 1, owner.value, owner.contested != 0, owner.atomic != 0};
}

std::span<const Index> Owners::addressesOf(int buffer) const
{
    const auto table = m_tables.find(buffer);
    return table == m_tables.end() ? std::span<const Index>() : table->second.used;
}

} // namespace convscope
