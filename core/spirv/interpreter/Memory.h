// Loads and stores, for the families that are built on them.
#pragma once

#include "spirv/interpreter/Decoder.h"
#include "spirv/interpreter/Workgroup.h"

namespace convscope::spirv {

/// The handlers of one kind of access.
struct Accessors {
    Handler shared;
    Handler global;
};

/// `model` for a shared variable, or once for each buffer that the address may be in. Refuses a
/// type that the buffer does not hold, and a store to an operand.
void emitAccess(Decoder& decoder, const Address& address, const Accessors& accessors,
                const Operation& model, bool storing);

Rows emitLoad(Decoder& decoder, const Address& address, std::vector<Component> components,
              bool atomic = false);
void emitStore(Decoder& decoder, const Address& address, std::vector<Component> components,
               const Rows& value, bool atomic = false);
void emitStore(Decoder& decoder, const Address& address, const Rows& value);

/// Of what the address points to.
std::vector<Component> componentsAt(const Decoder& decoder, const Address& address);

/// Of a local variable: `value` is the rows that are loaded or stored.
void emitLocalAccess(Decoder& decoder, const Address& address, std::vector<Component> components,
                     const Rows& value, bool storing);

} // namespace convscope::spirv
