// Where lessons come from: those that are built in, a folder, or a file.
#pragma once

#include "lessons/Lesson.h"

namespace convscope::lessons {

inline constexpr std::string_view LessonExtension = ".lesson";

struct Shelf {
    /// Those that are built in, and then the folder's in the order of their files' names.
    std::vector<Lesson> lessons;
    /// A message for each file that could not be read.
    std::vector<std::string> mistakes;
};

/// The folder need not exist.
Shelf readShelf(const std::string& folder);
/// A file, or else the name of a lesson that is built in or in the folder.
Lesson openLesson(const std::string& nameOrFile, const std::string& folder);
/// convscope/lessons in the user's data folder, as the XDG specification places that.
std::string usersLessonFolder();

} // namespace convscope::lessons
