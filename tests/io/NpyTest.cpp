#include "support/Cases.h"
#include "support/Catch.h"
#include "support/Folder.h"

namespace convscope {
namespace {

using namespace std::string_literals;

Bytes npy(const std::string& dictionary, const std::string& data, char version = 1)
{
    const std::string length = char(dictionary.size()) + std::string(version == 1 ? 1 : 3, '\0');
    return Bytes::copyOf("\x93NUMPY"s + version + '\0' + length + dictionary + data);
}

} // namespace

TEST_CASE("every type survives saving and loading", "[io]")
{
    const Folder folder;
    for (int code = 0; code <= int(DType::U4); ++code) {
        const Tensor tensor =
            caseOf("mb2ic3ih4oc1kh1", {{"dtype", std::string(traits(DType(code)).name)}}).input;
        const Bytes file = readFile(folder.save("x.npy", tensor));
        const Tensor loaded = parseNpy(file, tensor.type());
        CHECK((file.size - tensor.bytes().size()) % 64 == 0);
        CHECK(loaded.type() == tensor.type());
        CHECK(loaded.shape() == tensor.shape());
        CHECK(valuesOf(loaded) == valuesOf(tensor));
    }
}

TEST_CASE("byte order, Fortran order, int64 and later versions are read", "[io]")
{

    CHECK(valuesOf(parseNpy(npy("{'descr': '>i2', 'fortran_order': False, 'shape': (2,), }\n",
                                "\x01\x02\xff\xfe")))
          == Values{258, -2});
    CHECK(valuesOf(parseNpy(
              npy("{'descr': '|u1', 'fortran_order': True, 'shape': (2, 3), }\n", "\1\2\3\4\5\6")))
          == Values{1, 3, 5, 2, 4, 6});
    CHECK(valuesOf(parseNpy(npy(R"({"shape":(1L,),"fortran_order":False,"descr":"<i8"})",
                                "\xfd\xff\xff\xff\xff\xff\xff\xff", 2)))
          == Values{-3});
    CHECK(valuesOf(
              parseNpy(npy("{'descr': '<u2', 'fortran_order': False, 'shape': (1,), }", "\xc0\x3f"),
                       DType::BF16))
          == Values{1.5});
}

TEST_CASE("a bad .npy is refused with the reason", "[io]")
{
    const auto refusal = [](const char* descr, const char* shape, size_t bytes) {
        const std::string header =
            fmt::format("{{'descr': {}, 'fortran_order': False, 'shape': {}, }}", descr, shape);
        return refusalOf([&] { parseNpy(npy(header, std::string(bytes, '\x7f'))); });
    };
    CHECK_THAT(refusal("'<f4'", "(2, 3)", 20),
               mentions("truncated: shape 2x3 of f32 takes 24 bytes, and it has 20"));
    CHECK_THAT(refusal("'<f4'", "(2, 3)", 28), mentions("too long"));
    CHECK_THAT(refusal("'|O'", "(1,)", 8), mentions("pickled"));
    CHECK_THAT(refusal("'<V1'", "(1,)", 1), mentions("astype(np.float32)"));
    CHECK_THAT(refusal("[('a', '<f4')]", "(1,)", 4), mentions("descr"));
    CHECK_THAT(refusal("'<i8'", "(1,)", 8), mentions("neither int32 nor f64 holds"));
    CHECK_THAT(refusal("'<f4'", "(-1,)", 4), mentions("negative"));
    CHECK_THAT(refusal("'<f4'", "(99999999999, 99999999999)", 4), mentions("too large"));

    const std::string whole(
        npy("{'descr': '<f4', 'fortran_order': False, 'shape': (1,), }", "abcd").text());
    for (size_t size = 0; size < whole.size(); ++size)
        CHECK_THAT(refusalOf([&] { parseNpy(Bytes::copyOf(whole.substr(0, size))); }),
                   mentions("truncated"));
}

} // namespace convscope
