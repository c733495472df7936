#include "lessons/Shelf.h"

#include "io/Files.h"
#include "resources/Resources.h"
#include "tensor/InputError.h"

#include <filesystem>
#include <regex>
#include <set>

namespace convscope::lessons {
namespace {

namespace fs = std::filesystem;

Lesson lessonIn(const fs::path& file, std::string_view text)
{
    static const std::regex Numbering(R"(^\d+-)");
    Lesson lesson = parseLesson(text);
    lesson.name = std::regex_replace(file.stem().string(), Numbering, "");
    return lesson;
}

Lesson readLessonFile(const std::string& file)
{
    return concerning(file, [&] {
        Lesson lesson = lessonIn(file, decodedText(readFile(file)));
        lesson.file = fs::absolute(file);
        return lesson;
    });
}

} // namespace

Shelf readShelf(const std::string& folder)
{
    Shelf shelf;
    for (const auto& [name, bytes] : resources()) {
        if (name.ends_with(LessonExtension))
            shelf.lessons.push_back(
                concerning(name, [file = name, text = bytes] { return lessonIn(file, text); }));
    }
    std::set<std::string> files;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
        if (entry.is_regular_file(ignored) && extensionOf(entry.path()) == LessonExtension)
            files.insert(entry.path());
    }
    for (const std::string& file : files) {
        try {
            shelf.lessons.push_back(readLessonFile(file));
        } catch (const InputError& error) {
            shelf.mistakes.emplace_back(error.what());
        }
    }
    return shelf;
}

Lesson openLesson(const std::string& nameOrFile, const std::string& folder)
{
    std::error_code ignored;
    if (extensionOf(nameOrFile) == LessonExtension || fs::is_regular_file(nameOrFile, ignored))
        return readLessonFile(nameOrFile);
    const Shelf shelf = readShelf(folder);
    return rowNamed(shelf.lessons, "lesson", nameOrFile);
}

std::string usersLessonFolder()
{
    const char* const data = std::getenv("XDG_DATA_HOME");
    const char* const home = std::getenv("HOME");
    const fs::path base =
        data && *data == '/' ? fs::path(data) : fs::path(home ? home : "/") / ".local/share";
    return base / "convscope/lessons";
}

} // namespace convscope::lessons
