// Follows docs/walkthrough.md: runs each command against what the page shows, and makes each edit.
#include "app/Printed.h"
#include "support/Catch.h"
#include "support/Folder.h"

#include <regex>

namespace convscope {
namespace {

/// "..." as a word stands for any text. As a line, it may also stand for no line at all.
bool showsExcerpt(const std::string& text, const std::string& excerpt)
{
    static const std::regex Ellipsis(R"(\n\.\.\.(?=\n)|([^.])\.\.\.(?!\.))");
    std::istringstream pieces(std::regex_replace('\n' + excerpt, Ellipsis, "$1\t"));
    size_t at = 0;
    for (std::string piece; at != text.npos && std::getline(pieces, piece, '\t');) {
        at = ('\n' + text).find(piece, at);
        at += at == text.npos ? 0 : piece.size();
    }
    return at != text.npos;
}

void runShown(const std::string& block)
{
    std::istringstream command(block.substr(0, block.find('\n')));
    const std::vector<std::string> words(std::istream_iterator<std::string>(command), {});
    const Printed printed = convscope({words.begin() + 2, words.end()});
    CAPTURE(block, printed.out, printed.err);
    CHECK(showsExcerpt(printed.out, block.substr(block.find('\n') + 1)));
}

/// Each run of lines that ends in additions replaces the first place that has its other lines.
void editShown(const std::string& block)
{
    static const std::regex Change(R"(\n([- ])(.*)\n\+(.*))");
    const std::string file = block.substr(4, block.find('\n') - 4);
    std::string text = contentsOf(file);
    for (std::sregex_iterator change(block.begin(), block.end(), Change);
         change != std::sregex_iterator(); ++change) {
        const std::string old = (*change)[2];
        CAPTURE(old);
        REQUIRE(text.find(old) != text.npos);
        text.replace(text.find(old), old.size(),
                     ((*change)[1] == " " ? old + '\n' : "") + (*change)[3].str());
    }
    writeFile(file, {text});
}

struct InFolder {
    explicit InFolder(const std::string& folder) { std::filesystem::current_path(folder); }
    InFolder(const InFolder&) = delete;
    InFolder& operator=(const InFolder&) = delete;
    ~InFolder() { std::filesystem::current_path(before); }

    std::filesystem::path before = std::filesystem::current_path();
};

} // namespace

TEST_CASE("the walk-through does what its page shows", "[app]")
{
    const Folder folder;
    folder.write("tiled.comp", contentsOf(PROJECT_ROOT "/examples/walkthrough/tiled.comp"));
    const InFolder inside(folder / ".");
    const std::string page = contentsOf(PROJECT_ROOT "/docs/walkthrough.md");
    int blocks = 0;
    for (size_t at = page.find("\n```"); at != page.npos; ++blocks) {
        const size_t start = page.find('\n', at + 1) + 1;
        const size_t end = page.find("\n```", start);
        (page[start] == '$' ? runShown : editShown)(page.substr(start, end + 1 - start));
        at = page.find("\n```", end + 1);
    }
    CHECK(blocks == 10);
}

} // namespace convscope
