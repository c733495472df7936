// A case on its way in. Every source (a case file, a descriptor, a model, a trace, flags) writes to
// a draft in the case file's terms, and one builder turns any draft into a valid Case.
#pragma once

#include "io/tensors/TensorDraft.h"
#include "json/Json.h"

namespace convscope {

enum class FieldKind : std::uint8_t { Text, Numbers, Texts, Tensor };

/// One key of the case file, which is also a flag.
struct CaseField {
    std::string_view name;
    FieldKind kind;
    std::string_view help;
};

std::span<const CaseField> caseFields();

/// The key of a tensor in the case file.
std::string_view keyOf(Role role);

struct CaseDraft {
    std::map<std::string, Json, std::less<>> fields;
    /// The actual output goes under Role::Output.
    std::map<Role, TensorDraft> tensors;
    /// Text that gives the sizes, in place of the tensors' shapes.
    std::optional<std::string> descriptor;
    std::vector<std::string> notes;

    std::optional<Json> field(std::string_view name) const;
    /// Takes the keys of a case file, over any that are there already.
    void merge(const Json& object, const FileReader& readFile);
};

/// Makes any operand that has no values with `generator`.
Case buildCase(CaseDraft draft, const Generator& generator);

/// The case as a case file that names "input.npy", "weights.npy" and "bias.npy", where it does not
/// name a generator.
Json caseFileOf(const Case& data);
/// The keys that give the case's layouts, for those that are not the default.
std::map<std::string, std::string> layoutFields(const Case& data);

} // namespace convscope
