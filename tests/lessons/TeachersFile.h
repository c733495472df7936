#pragma once

#include <regex>
#include <string>

namespace convscope {

/// A small lesson as an editor on Windows saves it, after putting `with` in place of `replaced`.
inline std::string teachersLesson(const std::string& replaced = {}, const std::string& with = {})
{
    std::string text = R"json(// My first lesson.
{"title": "Mine & <b>yours</b>", "summary": "Two pages.",
 "pages": [
  {"title": "Sum", "problem": {"input": "1 2; 3 4", "weights": "1 0; 0 2"}, "path": "direct",
   "text": "<h1>{{x}</h1> has {terms} terms.", "show": "input", "cover": "terms",
   "ask": {"question": "What is {output}?", "number": "value", "hint": "{products}"}},
  {"title": "Pad",
   "ask": {"question": "How many outputs?", "number": "outputs", "hint": "Count.",
           "then": {"with": {"pads": 1}, "go": ["output(0, 0, 0, 0)"]}}}]}
)json";
    if (!replaced.empty())
        text.replace(text.find(replaced), replaced.size(), with);
    return "\xef\xbb\xbf" + std::regex_replace(text, std::regex("\n"), "\r\n");
}

} // namespace convscope
